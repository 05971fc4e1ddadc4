package superserver.client;

/**
 * Why a login or a call of {@link Accounts} failed, an event was not sent or a walk did not arrive.
 * The message is one line that a game can show.
 */
public final class ClientException extends Exception {
  private static final long serialVersionUID = 1;
  private static final int MAX_DETAIL = 300;

  /**
   * What went wrong. Later versions may add kinds, so give a switch a default. The kinds from {@code NO_GUESTS} on come
   * only from {@link Accounts}, {@link Config#guest} and {@link Config#character}.
   */
  public enum Kind {
    /** The name is unknown, or the password is not its own. */
    WRONG_PASSWORD("wrong name or password: check both, or register first"),
    /** The token is unknown, expired or revoked. */
    BAD_TOKEN("the saved login is no longer valid: log in with the password"),
    /** The name cannot be registered, and the password does not fit it. */
    NAME_TAKEN("that name is taken: choose another, or check the password if it is yours"),
    /** The name breaks the server's rule. */
    BAD_NAME("that name is not allowed"),
    /** The password breaks the server's rule. */
    BAD_PASSWORD("that password is not allowed"),
    /** There is no such account, and none can be made. */
    REGISTRATION_CLOSED("this server takes no new accounts: ask its operator for one, or check the name and password"),
    /** The message has the operator's reason. */
    BANNED("this account is banned: ask the server's operator"),
    /** The server stayed full for the whole timeout. */
    FULL("the server is full: try again later"),
    /** The server stayed busy for the whole timeout. */
    BUSY("the server is busy, or has seen too many attempts: try again shortly"),
    /** What answered is another version, or no SuperServer. */
    WRONG_PROTOCOL("the server speaks another protocol: check its address and port, or update the game"),
    /** The certificate is from an unknown authority, out of date or for another host. */
    UNTRUSTED("the server's certificate is not trusted"),
    /** Nothing answered in time. */
    UNREACHABLE("cannot reach the server: check its address, and that it is running"),
    /** The client has closed for good. */
    CLOSED("the client is closed"),
    /** It is before {@link Client#enter}, or between sessions. */
    NOT_IN_WORLD("the player is not in the world just now: wait for the next welcome"),
    /** 1,024 events, or 256 KiB on one channel, await the server. */
    BACKED_UP("too many events await the server: wait for verdicts"),
    /** A field is empty, too long or out of range. */
    BAD_EVENT("the event cannot be sent"),
    /** {@link Client#walkTo} did not arrive. */
    STOPPED("the walk ended short"),
    /** The secret is no guest's, and the server makes no new ones. */
    NO_GUESTS("this server takes no new guests: register with a name and a password"),
    /** The name is none of this account's characters. */
    NO_CHARACTER("the account has no character of that name"),
    /** The limit is {@link Account#maxCharacters}. */
    TOO_MANY_CHARACTERS("the account has as many characters as the server allows"),
    /** Only deleting the account removes it. */
    LAST_CHARACTER("an account's last character cannot be deleted"),
    /** The character to delete is being played. */
    IN_WORLD("that character is in the world: log it off first"),
    /** A token can neither change the password nor delete the account. */
    NEEDS_PASSWORD("a saved login is not enough for that: give the password"),
    /** A call of {@link Accounts} or a guest's secret is malformed, or the server is too old for the call. */
    BAD_REQUEST("the server refused the request");

    private final String text;

    Kind(String text) {
      this.text = text;
    }
  }

  /** What went wrong. */
  private final Kind kind;

  ClientException(Kind kind) {
    this(kind, "");
  }

  ClientException(Kind kind, String detail) {
    super(detail.isEmpty() ? kind.text : kind.text + " (" + oneLine(detail) + ")");
    this.kind = kind;
  }

  /** Returns what went wrong, for a program to act on. */
  public Kind kind() {
    return kind;
  }

  /** The detail may be the server's, so it is kept from moving a cursor or turning text round. */
  private static String oneLine(String text) {
    return text.substring(0, Math.min(text.length(), MAX_DETAIL))
        .replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]+", " ");
  }
}
