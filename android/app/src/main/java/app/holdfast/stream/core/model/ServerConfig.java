package app.holdfast.stream.core.model;

import java.util.Iterator;
import okhttp3.Headers;
import okhttp3.HttpUrl;

/** An account's settings. {@code definitions.ts} describes each field. The tokens may be null. */
public record ServerConfig(
    String serverId,
    HttpUrl baseUrl,
    String token,
    String refreshToken,
    Headers headers,
    boolean allowCleartext,
    boolean canCancel,
    boolean takesConversationId,
    boolean sessions,
    boolean conversations) {
  public static ServerConfig from(Json json) {
    Headers.Builder headers = new Headers.Builder();
    Json given = json.object("headers");
    for (Iterator<?> names = given.raw.keys(); names.hasNext(); ) {
      String name = names.next().toString();
      headers.addUnsafeNonAscii(name, given.required(name));
    }
    return new ServerConfig(
        json.required("serverId"),
        HttpUrl.get(json.required("baseUrl")),
        json.string("token"),
        json.string("refreshToken"),
        headers.build(),
        json.flag("allowCleartext"),
        json.flag("canCancel"),
        json.flag(json.has("takesConversationId") ? "takesConversationId" : "canCancel"),
        json.flag("sessions"),
        json.flag("conversations"));
  }
}
