import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtMethod;
import org.apache.hive.service.server.HiveServer2;

/** HiveServer2 for as long as its standard input is open, so that it never outlives the tests. */
public class Server {
  public static void main(String[] arguments) throws Exception {
    keepOnLoopback();
    new Thread(() -> HiveServer2.main(arguments)).start();
    System.in.read();
    Runtime.getRuntime().halt(0);
  }

  /** No setting binds the HTTP port of Hive 4.0, or the port on which Tez is told to cancel. */
  private static void keepOnLoopback() throws Exception {
    CtClass connector = ClassPool.getDefault().get("org.eclipse.jetty.server.ServerConnector");
    connector.getDeclaredMethod("openAcceptChannel").insertBefore("setHost(\"127.0.0.1\");");
    connector.toClass();
    CtClass rpc = ClassPool.getDefault().get("org.apache.hadoop.ipc.Server");
    for (CtMethod bind : rpc.getDeclaredMethods("bind")) {
      bind.insertBefore("$2 = new java.net.InetSocketAddress(\"127.0.0.1\", $2.getPort());");
    }
    rpc.toClass();
  }
}
