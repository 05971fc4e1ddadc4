package superserver.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import javax.net.ssl.SSLSocketFactory;

/**
 * Gives one request its TLS, and lets another thread hang up on it. A login that was given up must not succeed late,
 * and replace the one that followed it. A connection's own disconnect would wait for a read that is under way.
 */
final class RequestSocket extends SSLSocketFactory implements AutoCloseable {
  private final SSLSocketFactory tls;
  private Socket plain;
  private boolean closed;

  RequestSocket(SSLSocketFactory tls) {
    this.tls = tls;
  }

  @Override
  public synchronized void close() {
    closed = true;
    Channels.discard(plain);
  }

  /** A factory that makes no unconnected sockets is handed a connected one here. */
  @Override
  public synchronized Socket createSocket(Socket socket, String host, int port, boolean autoClose) throws IOException {
    plain = socket;
    if (closed) {
      socket.close();
      throw givenUp();
    }
    return tls.createSocket(socket, host, port, autoClose);
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw givenUp();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
    throw givenUp();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw givenUp();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
    throw givenUp();
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return tls.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return tls.getSupportedCipherSuites();
  }

  private static SocketException givenUp() {
    return new SocketException("the connection was given up");
  }
}
