package superserver.client;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;

/** Runs each public method of some classes as a check, for java_test.go, which answers its requests. */
public final class Runner {
  private static final BufferedReader IN = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

  /** Code that is expected to throw. */
  public interface Failing {
    void run() throws Exception;
  }

  private Runner() { }

  public static void main(String[] classes) throws ReflectiveOperationException {
    for (String name : classes) {
      Class<?> type = Class.forName("superserver.client." + name);
      Method[] methods = type.getDeclaredMethods();
      Arrays.sort(methods, Comparator.comparing(Method::getName));
      for (Method method : methods) {
        if (Modifier.isPublic(method.getModifiers()) && (Boolean) ask("begin", "", method.getName())) {
          ask("end", "", failure(type, method));
        }
      }
    }
  }

  private static String failure(Class<?> type, Method check) throws ReflectiveOperationException {
    StringWriter trace = new StringWriter();
    try {
      check.invoke(type.getDeclaredConstructor().newInstance());
    } catch (InvocationTargetException e) {
      e.getCause().printStackTrace(new PrintWriter(trace));
    }
    return trace.toString();
  }

  public static Object ask(String what, String who, String text, double... numbers) {
    String line = Json.write(Map.of("Do", what, "Who", who, "Text", text, "Numbers", numbers)) + "\n";
    System.out.writeBytes(line.getBytes(StandardCharsets.UTF_8));
    System.out.flush();
    try {
      return Json.parse(Objects.requireNonNull(IN.readLine(), "the Go test has gone"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Object ask(String what) {
    return ask(what, "", "");
  }

  public static void check(boolean holds, Object otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }

  public static void equal(Object got, Object want) {
    check(Objects.equals(got, want), "got " + got + ", want " + want);
  }

  public static <T extends Exception> T thrown(Class<T> type, Failing code) {
    try {
      code.run();
    } catch (Exception e) {
      check(type.isInstance(e), e);
      return type.cast(e);
    }
    throw new AssertionError("no " + type.getSimpleName());
  }

  /** Returns the exception's message. */
  static String fails(ClientException.Kind kind, Failing code) {
    ClientException e = thrown(ClientException.class, code);
    check(e.kind() == kind, "want " + kind + ", got " + e.kind() + ": " + e.getMessage());
    return e.getMessage();
  }

  static void at(Position position, double x, double y) {
    check(position.x() == x && position.y() == y, position + " is not at " + x + ", " + y);
  }
}
