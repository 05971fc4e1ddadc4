package superserver.client;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * An account and its characters, as a character selection screen needs them, from {@link Accounts#listCharacters}.
 *
 * @param name what logs in, with the password
 * @param guest whether it has no password yet
 * @param maxCharacters how many characters the server lets it have
 * @param characters oldest first
 */
public record Account(String name, boolean guest, int maxCharacters, List<Account.Character> characters) {
  /**
   * One of an account's characters. Only {@link Accounts#listCharacters} gives more than the uid and the name.
   *
   * @param uid its number, which no other character will ever have
   * @param name what {@link Config#character} takes
   * @param zone the map that it was last in, or empty
   * @param lastPlayed empty if it has never played
   * @param summary the JSON that the world's scripts stored as {@code $summary}, or empty
   */
  public record Character(long uid, String name, String zone, Optional<Instant> lastPlayed, String summary) {
    Character(long uid, String name) {
      this(uid, name, "", Optional.empty(), "");
    }
  }
}
