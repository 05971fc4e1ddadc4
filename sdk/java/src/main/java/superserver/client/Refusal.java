package superserver.client;

import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLException;
import superserver.client.ClientException.Kind;
import superserver.client.transport.Time;

/** Why one server gave no session, or did not do what was asked for an account. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;
  private static final Map<String, Kind> CODES = Map.ofEntries(Map.entry("wrong_credentials", Kind.WRONG_PASSWORD),
      Map.entry("bad_token", Kind.BAD_TOKEN), Map.entry("name_taken", Kind.NAME_TAKEN),
      Map.entry("bad_name", Kind.BAD_NAME), Map.entry("bad_password", Kind.BAD_PASSWORD),
      Map.entry("registration_closed", Kind.REGISTRATION_CLOSED), Map.entry("banned", Kind.BANNED),
      Map.entry("full", Kind.FULL), Map.entry("wrong_protocol", Kind.WRONG_PROTOCOL),
      Map.entry("no_guests", Kind.NO_GUESTS), Map.entry("no_character", Kind.NO_CHARACTER),
      Map.entry("too_many_characters", Kind.TOO_MANY_CHARACTERS), Map.entry("last_character", Kind.LAST_CHARACTER),
      Map.entry("in_world", Kind.IN_WORLD), Map.entry("needs_password", Kind.NEEDS_PASSWORD));
  /** Only a client that returns by itself gets these. */
  private static final Set<String> ENDINGS = Set.of("kicked", "replaced");
  private static final Set<Kind> SELF_EXPLAINED = Set.of(Kind.WRONG_PASSWORD, Kind.BAD_TOKEN, Kind.NAME_TAKEN,
      Kind.REGISTRATION_CLOSED, Kind.FULL, Kind.NO_GUESTS, Kind.NO_CHARACTER, Kind.TOO_MANY_CHARACTERS,
      Kind.LAST_CHARACTER, Kind.IN_WORLD, Kind.NEEDS_PASSWORD);

  final Kind kind;
  /** The server's own word, or empty if it never spoke. */
  final String code;
  /** How long it asked the client to wait, in nanoseconds; 0 if waiting would not help. */
  final long retryAfter;

  Refusal(Kind kind, String detail, String code, long retryAfter) {
    super(detail);
    this.kind = kind;
    this.code = code;
    this.retryAfter = retryAfter;
  }

  static Refusal of(URI server, Https.Answer answer) {
    String code = Json.member(answer.body(), "error", "");
    String reason = Json.member(answer.body(), "reason", "");
    if (ENDINGS.contains(code)) {
      return new Refusal(Kind.CLOSED, reason, code, 0);
    }
    int status = answer.status();
    // A 5xx without a code is a proxy's, while the server behind it is away.
    Kind kind = CODES.getOrDefault(code,
        status == 429 || "busy".equals(code) ? Kind.BUSY : status >= 500 ? Kind.UNREACHABLE : Kind.WRONG_PROTOCOL);
    String message = Json.member(answer.body(), "message", "");
    String detail = message.isEmpty() ? server.getAuthority() + " answered " + status : message;
    if (kind == Kind.BANNED) {
      // The kind says all but the operator's words. An older server has them only in its message.
      detail = !reason.isEmpty() ? reason : message.replaceFirst("^the account is banned(: )?", "");
    }
    long wait = status == 429 || status == 503 ? Math.max(answer.retryAfter(), Time.SECOND) : 0;
    return new Refusal(kind, SELF_EXPLAINED.contains(kind) ? "" : detail, code, wait);
  }

  static Refusal of(URI server, IOException failure) {
    String where = server.getAuthority() + ": ";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        String why = String.valueOf(cause.getMessage());
        boolean unknown = why.contains("path building failed") || why.contains("signature check failed");
        return new Refusal(Kind.UNTRUSTED,
            where + (unknown ? "its authority is unknown; give the server's data/ca.pem as the CA file" : why), "", 0);
      }
    }
    String why = failure instanceof UnknownHostException ? "no such host: " + failure.getMessage()
        : String.valueOf(failure.getMessage());
    boolean noTls = failure instanceof SSLException && why.contains("nrecognized");
    return new Refusal(noTls ? Kind.WRONG_PROTOCOL : Kind.UNREACHABLE, where + (noTls ? "not HTTPS" : why), "", 0);
  }

  /** Reports whether the refusal concerns the account, so that every server would say the same. */
  boolean isTheAccounts() {
    return ENDINGS.contains(code) || CODES.containsKey(code) && kind != Kind.FULL && kind != Kind.WRONG_PROTOCOL;
  }

  /** Returns this refusal, as BAD_REQUEST if the server found the request malformed or too large. */
  Refusal orBadRequest() {
    boolean faulty = "bad_request".equals(code) || "too_large".equals(code);
    return faulty ? new Refusal(Kind.BAD_REQUEST, getMessage(), code, 0) : this;
  }

  boolean willPass() {
    return retryAfter > 0;
  }

  ClientException toException() {
    return new ClientException(kind, getMessage());
  }
}
