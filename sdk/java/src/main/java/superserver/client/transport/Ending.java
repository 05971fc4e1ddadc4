package superserver.client.transport;

/** Why a session ended: the code and text of a CLOSE. */
public record Ending(int code, String text) {
  public static final int LOGOFF = 1;
  public static final int PROTOCOL_ERROR = 5;
  public static final int TIMEOUT = 128;
  public static final int RESTART = 129;
  /** The feed's REFUSED, which no CLOSE can carry. */
  public static final int REFUSED = 256;

  public boolean isFinal() {
    return code < TIMEOUT;
  }

  public String reason() {
    return switch (code) {
      case LOGOFF -> "logoff";
      case 2 -> "replaced";
      case 3 -> "kicked";
      case 4 -> "banned";
      case PROTOCOL_ERROR -> "protocol_error";
      case TIMEOUT -> "timeout";
      case RESTART -> "restart";
      case 130 -> "overloaded";
      case REFUSED -> "refused";
      default -> "reason_" + code;
    };
  }
}
