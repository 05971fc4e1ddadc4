package superserver.client.transport;

/** A session's way out. No method waits or calls back. */
public interface Sockets {
  /** Sends a datagram, or loses it. */
  void sendUdp(byte[] datagram);

  /** Starts to connect the feed, and reports whether that is under way. */
  boolean openFeed();

  /** Reports whether the feed has taken all that was written. A frame may be written only then. */
  boolean feedHasRoom();

  void writeFeed(byte[] frame);

  void closeFeed();
}
