package superserver.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses one JSON text. Its errors never quote the text, which may hold a secret. */
final class JsonReader {
  private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?");
  private static final char BYTE_ORDER_MARK = 0xfeff;

  private final String text;
  private int at;

  JsonReader(String text) {
    this.text = text;
    at = text.charAt(0) == BYTE_ORDER_MARK ? 1 : 0;
  }

  Object whole() {
    Object value = value(0);
    skipSpace();
    if (at < text.length()) {
      throw expected("the end");
    }
    return value;
  }

  private Object value(int depth) {
    if (depth > Json.MAX_DEPTH) {
      throw expected("at most " + Json.MAX_DEPTH + " levels");
    } else if (take("{")) {
      return members(depth);
    } else if (take("[")) {
      return items(depth);
    } else if (take("\"")) {
      return string();
    } else if (take("true")) {
      return true;
    } else if (take("false")) {
      return false;
    }
    return take("null") ? null : number();
  }

  private Map<String, Object> members(int depth) {
    Map<String, Object> members = new LinkedHashMap<>();
    if (!take("}")) {
      do {
        need("\"");
        String name = string();
        need(":");
        members.put(name, value(depth + 1));
      } while (take(","));
      need("}");
    }
    return Collections.unmodifiableMap(members);
  }

  private List<Object> items(int depth) {
    List<Object> items = new ArrayList<>();
    if (!take("]")) {
      do {
        items.add(value(depth + 1));
      } while (take(","));
      need("]");
    }
    return Collections.unmodifiableList(items);
  }

  private String string() {
    StringBuilder out = new StringBuilder();
    for (char c = next(); c != '"'; c = next()) {
      out.append(c == '\\' ? escape() : c);
    }
    return out.toString();
  }

  private char escape() {
    char c = next();
    if (c == 'u') {
      int code = 0;
      for (int i = 0; i < 4; i++) {
        char hex = next();
        int digit = hex < 0x80 ? Character.digit(hex, 16) : -1;
        if (digit < 0) {
          throw expected("a hexadecimal digit");
        }
        code = code << 4 | digit;
      }
      return (char) code;
    }
    int index = "\"\\/bfnrt".indexOf(c);
    if (index < 0) {
      throw expected("an escape");
    }
    return "\"\\/\b\f\n\r\t".charAt(index);
  }

  private char next() {
    if (at == text.length() || text.charAt(at) < ' ') {
      throw expected("the rest of a string");
    }
    return text.charAt(at++);
  }

  private Object number() {
    Matcher match = NUMBER.matcher(text).region(at, text.length());
    if (!match.lookingAt()) {
      throw expected("a value");
    }
    at = match.end();
    double value = Double.parseDouble(match.group());
    if (match.group(1) == null && match.group(2) == null && Math.abs(value) < 0x1p63) {
      return Long.valueOf(match.group());
    }
    return value;
  }

  private void skipSpace() {
    while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
  }

  private boolean take(String word) {
    skipSpace();
    boolean found = text.startsWith(word, at);
    at += found ? word.length() : 0;
    return found;
  }

  private void need(String word) {
    if (!take(word)) {
      throw expected(word);
    }
  }

  private IllegalArgumentException expected(String what) {
    return new IllegalArgumentException("not JSON: expected " + what + " at character " + (at + 1));
  }
}
