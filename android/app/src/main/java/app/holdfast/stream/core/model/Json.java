package app.holdfast.stream.core.model;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** A JSON object without checked exceptions. An absent or mistyped field reads as null or empty. */
public final class Json {
  /** Android's parser recurses, so deeper input would overflow the stack. */
  private static final int DEEPEST = 200;

  public final JSONObject raw;

  public Json(JSONObject raw) {
    this.raw = raw == null ? new JSONObject() : raw;
  }

  /** From names and values in turn. */
  public static Json of(Object... fields) {
    Json json = new Json(null);
    for (int at = 0; at < fields.length; at += 2) {
      json.put((String) fields[at], fields[at + 1]);
    }
    return json;
  }

  /** Empty unless the text is an object. */
  public static Json parse(String text) {
    try {
      return new Json(isShallow(text) ? new JSONObject(text) : null);
    } catch (JSONException | NumberFormatException notJson) {
      return new Json(null);
    }
  }

  /** A null value leaves the field out. */
  public Json put(String name, Object value) {
    try {
      raw.put(name, unwrap(value));
      return this;
    } catch (JSONException notFinite) {
      throw new IllegalArgumentException(notFinite);
    }
  }

  public String string(String name) {
    return raw.opt(name) instanceof String text ? text : null;
  }

  public String string(String name, String fallback) {
    String text = string(name);
    return text == null ? fallback : text;
  }

  public String required(String name) {
    String text = string(name);
    if (text == null) {
      throw new IllegalArgumentException("Missing " + name);
    }
    return text;
  }

  /** An id that a server may spell as a string or a number. */
  public String id(String name) {
    Object value = raw.opt(name);
    return value instanceof Number || (value instanceof String text && !text.isEmpty())
        ? value.toString()
        : null;
  }

  /** A whole number that a server may spell as a string. */
  public Long number(String name) {
    Object value = raw.opt(name);
    if (value instanceof Number number) {
      return number.longValue();
    }
    return value instanceof String text && text.matches("\\d{1,15}") ? Long.valueOf(text) : null;
  }

  public long number(String name, long fallback) {
    Long number = number(name);
    return number == null ? fallback : number;
  }

  public long requiredNumber(String name) {
    Long number = number(name);
    if (number == null) {
      throw new IllegalArgumentException("Missing " + name);
    }
    return number;
  }

  public boolean flag(String name) {
    return Boolean.TRUE.equals(raw.opt(name));
  }

  public boolean has(String name) {
    return !raw.isNull(name);
  }

  public Json object(String name) {
    return new Json(raw.optJSONObject(name));
  }

  public List<Json> objects(String name) {
    return list(name, item -> item);
  }

  public <T> List<T> list(String name, Function<Json, T> read) {
    return items(name, JSONObject.class).stream()
        .map(Json::new)
        .map(read)
        .collect(Collectors.toList());
  }

  public List<String> strings(String name) {
    return items(name, String.class);
  }

  public List<String> names() {
    List<String> names = new ArrayList<>();
    for (Iterator<?> keys = raw.keys(); keys.hasNext(); ) {
      names.add(keys.next().toString());
    }
    return names;
  }

  public Json copy() {
    return parse(toString());
  }

  public byte[] toBytes() {
    return toString().getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return raw.toString();
  }

  private <T> List<T> items(String name, Class<T> type) {
    JSONArray array = raw.optJSONArray(name);
    List<T> items = new ArrayList<>();
    for (int at = 0; array != null && at < array.length(); at++) {
      if (type.isInstance(array.opt(at))) {
        items.add(type.cast(array.opt(at)));
      }
    }
    return items;
  }

  private static Object unwrap(Object value) {
    if (value instanceof Collection<?> items) {
      JSONArray array = new JSONArray();
      items.forEach(item -> array.put(unwrap(item)));
      return array;
    }
    return value instanceof Json json ? json.raw : value;
  }

  private static boolean isShallow(String text) {
    int depth = 0;
    boolean quoted = false;
    for (int at = 0; at < text.length() && depth <= DEEPEST; at++) {
      char next = text.charAt(at);
      if (quoted && next == '\\') {
        at++;
      } else if (next == '"') {
        quoted = !quoted;
      } else if (!quoted && (next == '\'' || next == '/' || next == '#')) {
        // Not JSON, but that parser would take it as a quote or a comment, and could nest unseen.
        return false;
      } else if (!quoted) {
        depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
      }
    }
    return depth <= DEEPEST;
  }
}
