import javax.security.sasl.AuthenticationException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/** Admits the user:password in the setting one.login. */
public class OnePassword implements PasswdAuthenticationProvider {
  private final String login = new Configuration().get("one.login");

  @Override
  public void Authenticate(String user, String password) throws AuthenticationException {
    if (!login.equals(user + ":" + password)) {
      throw new AuthenticationException("Wrong user or password");
    }
  }
}
