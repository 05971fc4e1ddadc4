package superserver.client;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import superserver.client.transport.Time;

/**
 * Posts JSON, and leaves no connection or thread idle. It checks certificates whatever the program's defaults are,
 * except that on Android the default verifier checks the host's name.
 */
final class Https {
  /** The longest answer is a list of 100 characters with their summaries, escaped. */
  private static final int MAX_BODY = 4 << 20;
  private static final long MAX_RETRY_AFTER = 3600;
  private static final boolean ANDROID = "Dalvik".equals(System.getProperty("java.vm.name"));

  /** The body is empty unless it was a JSON object. The wait is in nanoseconds. */
  record Answer(int status, Map<String, Object> body, long retryAfter) { }

  private final SSLSocketFactory sockets;

  Https(List<Certificate> authorities) {
    try {
      KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
      roots.load(null, null);
      for (Certificate authority : authorities) {
        roots.setCertificateEntry("ca" + roots.size(), authority);
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(authorities.isEmpty() ? null : roots);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      sockets = tls.getSocketFactory();
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("this Java cannot set up TLS", e);
    }
  }

  /** However it ends, the connection is closed by then. */
  Answer post(URI url, Map<String, ?> body, long limit) throws IOException, InterruptedException {
    try (RequestSocket socket = new RequestSocket(sockets)) {
      return Detached.call(() -> exchange(socket, url, Json.write(body), (int) (limit / Time.MS) + 1), limit);
    }
  }

  private static Answer exchange(RequestSocket socket, URI url, String body, int millis) throws IOException {
    HttpsURLConnection connection = (HttpsURLConnection) url.toURL().openConnection();
    boolean[] otherHost = {false};
    connection.setSSLSocketFactory(socket);
    // A JDK checks the host's name itself, and asks the verifier only about a certificate that fails. Android leaves
    // the whole check to the verifier, so there the platform's own must answer.
    HostnameVerifier platform = connection.getHostnameVerifier();
    connection.setHostnameVerifier((host, session) -> {
      otherHost[0] = !ANDROID || !platform.verify(host, session);
      return !otherHost[0];
    });
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(millis);
    connection.setReadTimeout(millis);
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Connection", "close");
    connection.setDoOutput(true);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(body.getBytes(StandardCharsets.UTF_8));
      return answer(connection);
    } catch (IOException e) {
      throw otherHost[0] ? new IOException(new CertificateException("it is for another host")) : e;
    } finally {
      connection.disconnect();
    }
  }

  private static String text(InputStream in) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] piece = new byte[4096];
    for (int count = 0; count >= 0 && body.size() < MAX_BODY; count = in.read(piece, 0, piece.length)) {
      body.write(piece, 0, count);
    }
    return new String(body.toByteArray(), StandardCharsets.UTF_8);
  }

  private static Answer answer(HttpsURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    long wait = Time.clamp(connection.getHeaderFieldLong("Retry-After", 0), 0, MAX_RETRY_AFTER) * Time.SECOND;
    try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      String text = in == null ? "" : text(in);
      return new Answer(status, Json.object(text), wait);
    } catch (IllegalArgumentException e) {
      return new Answer(status, Map.of(), wait);
    }
  }
}
