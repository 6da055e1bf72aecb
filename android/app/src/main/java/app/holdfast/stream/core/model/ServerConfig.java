package app.holdfast.stream.core.model;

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
    given.names().forEach(name -> headers.addUnsafeNonAscii(name, given.required(name)));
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

  /** These settings as {@link #from} reads them, with the tokens that are in use now. */
  public Json toJson(String tokenNow, String refreshTokenNow) {
    Json named = Json.of();
    headers.names().forEach(name -> named.put(name, headers.get(name)));
    return Json.of("serverId", serverId, "baseUrl", baseUrl.toString(), "headers", named)
        .put("token", tokenNow)
        .put("refreshToken", refreshTokenNow)
        .put("allowCleartext", allowCleartext)
        .put("canCancel", canCancel)
        .put("takesConversationId", takesConversationId)
        .put("sessions", sessions)
        .put("conversations", conversations);
  }
}
