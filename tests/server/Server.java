import javassist.ClassPool;
import javassist.CtClass;
import org.apache.hive.service.server.HiveServer2;

/** HiveServer2 for as long as its standard input is open, so that it never outlives the tests. */
public class Server {
  public static void main(String[] arguments) throws Exception {
    keepHttpOnLoopback();
    new Thread(() -> HiveServer2.main(arguments)).start();
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  /** Hive 4.0 gives hive.server2.thrift.bind.host only to its binary port. */
  private static void keepHttpOnLoopback() throws Exception {
    CtClass connector = ClassPool.getDefault().get("org.eclipse.jetty.server.ServerConnector");
    connector.getDeclaredMethod("openAcceptChannel").insertBefore("setHost(\"127.0.0.1\");");
    connector.toClass();
  }
}
