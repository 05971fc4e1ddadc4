package superserver.client;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import superserver.client.transport.Session;
import superserver.client.transport.Sockets;

/** One session's real sockets. Only the network's thread uses them, and none blocks. */
final class Channels implements Sockets, AutoCloseable {
  /** Bounds how long the lock is held, so that a flood of datagrams cannot stall the game. */
  private static final int DATAGRAMS_AT_ONCE = 64;

  private final Selector selector;
  private final Grant grant;
  private final ByteBuffer input = ByteBuffer.allocate(32 << 10);
  private ByteBuffer unwritten = ByteBuffer.allocate(0);
  /** It is never connected, so the system picks the source of each datagram, and it outlives a change of network. */
  private DatagramChannel udp;
  private SocketChannel feed;

  Channels(Selector selector, Grant grant) {
    this.selector = selector;
    this.grant = grant;
  }

  @Override
  public void sendUdp(byte[] datagram) {
    try {
      if (udp == null) {
        udp = DatagramChannel.open();
        udp.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      }
      udp.send(ByteBuffer.wrap(datagram), grant.events());
    } catch (IOException | IllegalArgumentException e) {
      closeUdp();
    }
  }

  @Override
  public boolean openFeed() {
    try {
      feed = SocketChannel.open();
      feed.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
      feed.register(selector, feed.connect(grant.feed()) ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT);
      return true;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }

  @Override
  public boolean feedHasRoom() {
    return !unwritten.hasRemaining();
  }

  @Override
  public void writeFeed(byte[] frame) {
    unwritten = ByteBuffer.wrap(frame);
    try {
      write();
    } catch (IOException e) {
      // The next write fails too, and can tell the session.
      feed.keyFor(selector).interestOps(SelectionKey.OP_WRITE);
    }
  }

  @Override
  public void closeFeed() {
    discard(feed);
    feed = null;
    unwritten = ByteBuffer.allocate(0);
  }

  /** Gives the session what has arrived. */
  void pump(long now, Session session) {
    try {
      for (int i = 0; i < DATAGRAMS_AT_ONCE && udp != null && udp.receive(emptyInput()) != null; i++) {
        session.receiveUdp(now, Arrays.copyOf(input.array(), input.position()));
      }
    } catch (IOException e) {
      closeUdp();
    }
    try {
      if (feed == null || !feed.finishConnect()) {
        return;
      }
      if (feed.read(emptyInput()) < 0) {
        session.feedLost(now);
        return;
      }
      session.receiveFeed(now, ByteBuffer.wrap(input.array(), 0, input.position()));
      if (feed != null) {
        write();
      }
    } catch (IOException e) {
      session.feedLost(now);
    }
  }

  private ByteBuffer emptyInput() {
    // Older Androids have clear() only as Buffer declares it.
    ((Buffer) input).clear();
    return input;
  }

  private void write() throws IOException {
    if (unwritten.hasRemaining()) {
      feed.write(unwritten);
    }
    feed.keyFor(selector).interestOps(SelectionKey.OP_READ | (feedHasRoom() ? 0 : SelectionKey.OP_WRITE));
  }

  /** A socket that has failed may be dead for good, as after a phone's sleep. The next datagram opens another. */
  private void closeUdp() {
    discard(udp);
    udp = null;
  }

  @Override
  public void close() {
    closeFeed();
    closeUdp();
  }

  static void discard(Closeable closeable) {
    try {
      if (closeable != null) {
        closeable.close();
      }
    } catch (IOException ignored) {
      // It is of no more use either way.
    }
  }
}
