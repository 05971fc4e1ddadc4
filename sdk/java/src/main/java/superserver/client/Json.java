package superserver.client;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads and writes JSON as plain Java values: Map, List, String, Boolean, null, Long for a number written as a whole
 * one, and Double for any other. Values nest at most 256 deep.
 */
public final class Json {
  /** Deeper than the server's values go, and shallow enough for a small stack. */
  static final int MAX_DEPTH = 256;

  private Json() { }

  /**
   * Returns the unmodifiable value of a JSON text, or null for an empty one.
   *
   * @throws IllegalArgumentException if it is not JSON
   */
  public static Object parse(String text) {
    return text.isEmpty() ? null : new JsonReader(text).whole();
  }

  /**
   * Returns the unmodifiable members of a JSON object, or none for an empty text.
   *
   * @throws IllegalArgumentException if it is something else
   */
  @SuppressWarnings("unchecked")
  public static Map<String, Object> object(String text) {
    Object value = text.isEmpty() ? Map.of() : parse(text);
    if (value instanceof Map) {
      return (Map<String, Object>) value;
    }
    throw new IllegalArgumentException("the JSON is not an object");
  }

  /**
   * Writes a value. It also takes any finite Number, an array, an Iterable, and an enum as its name.
   *
   * @throws IllegalArgumentException for what JSON cannot hold
   */
  public static String write(Object value) {
    StringBuilder out = new StringBuilder();
    append(out, value, 0);
    return out.toString();
  }

  /** Returns an object's member if it is of the fallback's class, and otherwise the fallback. */
  @SuppressWarnings("unchecked")
  static <T> T member(Map<String, Object> object, String name, T fallback) {
    Object value = object.get(name);
    return fallback.getClass().isInstance(value) ? (T) value : fallback;
  }

  private static void append(StringBuilder out, Object value, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("the value holds itself, or nests over " + MAX_DEPTH + " deep");
    }
    if (value == null || value instanceof Boolean || value instanceof BigDecimal) {
      out.append(value);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      out.append(number);
    } else if (value instanceof CharSequence || value instanceof Character) {
      quote(out, value.toString());
    } else if (value instanceof Enum<?> constant) {
      quote(out, constant.name());
    } else if (value instanceof Map<?, ?> map) {
      appendMembers(out, map, depth);
    } else if (value instanceof Iterable<?> items) {
      appendItems(out, items, depth);
    } else if (value.getClass().isArray()) {
      List<Object> list = new ArrayList<>();
      for (int i = 0; i < Array.getLength(value); i++) {
        list.add(Array.get(value, i));
      }
      appendItems(out, list, depth);
    } else {
      Object what = value instanceof Number ? value : "a " + value.getClass().getName();
      throw new IllegalArgumentException("JSON cannot hold " + what + ": use maps, lists, strings and finite numbers");
    }
  }

  private static void appendMembers(StringBuilder out, Map<?, ?> map, int depth) {
    String separator = "";
    out.append('{');
    for (Map.Entry<?, ?> member : map.entrySet()) {
      quote(out.append(separator), String.valueOf(member.getKey()));
      append(out.append(':'), member.getValue(), depth + 1);
      separator = ",";
    }
    out.append('}');
  }

  private static void appendItems(StringBuilder out, Iterable<?> items, int depth) {
    String separator = "";
    out.append('[');
    for (Object item : items) {
      append(out.append(separator), item, depth + 1);
      separator = ",";
    }
    out.append(']');
  }

  private static void quote(StringBuilder out, String text) {
    out.append('"');
    text.codePoints().forEach(c -> {
      if (c == '"' || c == '\\') {
        out.append('\\').append((char) c);
      } else if (c < ' ' || Character.getType(c) == Character.SURROGATE) {
        out.append(String.format("\\u%04x", c));
      } else {
        out.appendCodePoint(c);
      }
    });
    out.append('"');
  }
}
