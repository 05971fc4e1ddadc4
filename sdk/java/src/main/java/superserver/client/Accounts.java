package superserver.client;

import java.security.SecureRandom;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import superserver.client.ClientException.Kind;

/**
 * Lists and changes an account's characters, changes its password, or deletes it. The calls start no session, and wait
 * for a busy server as {@link Client#login} does. After {@code UNREACHABLE}, a change may or may not have been made.
 */
public final class Accounts {
  private static final String LIST = "/v1/characters/list";
  private static final String CREATE = "/v1/characters/create";

  private Accounts() { }

  /** Returns a secret for {@link Config#guest}. Store it before the first login, and guard it like a password. */
  public static String newGuestSecret() {
    byte[] bits = new byte[18];
    new SecureRandom().nextBytes(bits);
    return Base64.getUrlEncoder().encodeToString(bits);
  }

  /** Returns the account that the config logs in to. */
  @SuppressWarnings("unchecked")
  public static Account listCharacters(Config config) throws ClientException, InterruptedException {
    Map<String, Object> account = call(config, LIST, Map.of());
    List<Account.Character> characters = new ArrayList<>();
    if (account.get("characters") instanceof List<?> list) {
      for (Object item : list) {
        if (item instanceof Map) {
          characters.add(character((Map<String, Object>) item));
        }
      }
    }
    long most = Json.member(account, "max_characters", 0L);
    return new Account(Json.member(account, "name", ""), Json.member(account, "guest", false), (int) most,
        List.copyOf(characters));
  }

  /**
   * Adds a character to the account.
   *
   * @param options null, or up to 4 KiB as JSON, which the world's scripts get as the value {@code $options}
   * @throws IllegalArgumentException if JSON cannot hold the options
   */
  public static Account.Character createCharacter(Config config, String name, Map<String, ?> options)
      throws ClientException, InterruptedException {
    Json.write(options); // fails here, and not on the request's thread
    Map<String, ?> fields = options == null ? Map.of("character", name) : Map.of("character", name, "options", options);
    return character(call(config, CREATE, fields));
  }

  /** Deletes a character for good. It fails for the account's last character, and for one that is in the world. */
  public static void deleteCharacter(Config config, String name) throws ClientException, InterruptedException {
    call(config, "/v1/characters/delete", Map.of("character", name));
  }

  /**
   * Sets the account's password. The config must hold the old password or a guest's secret, which then stops working.
   * Every token is revoked, and the account's session ends.
   *
   * @return the name to log in with
   */
  public static String changePassword(Config config, String password) throws ClientException, InterruptedException {
    return Json.member(call(config, "/v1/password", Map.of("new_password", password)), "name", "");
  }

  /** Deletes the account and its characters for good. It needs the config to have the password or a guest's secret. */
  public static void deleteAccount(Config config) throws ClientException, InterruptedException {
    call(config, "/v1/account/delete", Map.of());
  }

  private static Map<String, Object> call(Config config, String route, Map<String, ?> fields)
      throws ClientException, InterruptedException {
    // A selection screen comes before the first login, so its two requests may make the account.
    Config asked = LIST.equals(route) || CREATE.equals(route) ? config : config.register(false);
    // Only a list may give up early on a slow server. A change could still succeed there, and fail at the next.
    return new Login(config, new SecureRandom()).call(asked, route, fields, LIST.equals(route));
  }

  private static Account.Character character(Map<String, Object> fields) throws ClientException {
    String played = Json.member(fields, "last_played", "");
    Object summary = fields.get("summary");
    try {
      return new Account.Character(Json.member(fields, "uid", 0L), Json.member(fields, "name", ""),
          Json.member(fields, "zone", ""), played.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(played)),
          summary == null ? "" : Json.write(summary));
    } catch (DateTimeParseException | IllegalArgumentException e) {
      throw new ClientException(Kind.WRONG_PROTOCOL, "its list of characters cannot be read");
    }
  }
}
