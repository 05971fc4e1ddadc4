package superserver.client.transport;

/** Says that the other side broke the protocol. */
public final class Malformed extends Exception {
  private static final long serialVersionUID = 1;

  public Malformed(String what) {
    super(what);
  }
}
