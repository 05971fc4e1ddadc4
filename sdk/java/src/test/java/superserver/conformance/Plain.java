package superserver.conformance;

import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import superserver.client.Happening;
import superserver.client.Json;

/** Turns the SDK's records into what Json can write, under the names of the driver's protocol. */
final class Plain {
  private Plain() { }

  static Object of(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Plain::of).toList();
    }
    Map<Object, Object> fields = new HashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, member) -> fields.put(key, of(member)));
      return fields;
    }
    if (!(value instanceof Record)) {
      return value;
    }
    if (value instanceof Happening) {
      fields.put("type", snakeCase(value.getClass().getSimpleName()));
    }
    for (RecordComponent component : value.getClass().getRecordComponents()) {
      Object member = read(value, component);
      switch (component.getName()) {
        case "walls" -> { }
        case "data", "reply", "summary" -> fields.put(component.getName(), Json.parse((String) member));
        case "lastPlayed" ->
            ((Optional<?>) member).ifPresent(time -> fields.put("last_played_ms", ((Instant) time).toEpochMilli()));
        case "point" -> fields.put("position", of(member));
        case "isFinal" -> fields.put("final", member);
        default -> fields.put(snakeCase(component.getName()), of(member));
      }
    }
    return fields;
  }

  private static Object read(Object record, RecordComponent component) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String snakeCase(String name) {
    return name.replaceAll("(?<=.)[A-Z]", "_$0").toLowerCase(Locale.ROOT);
  }
}
