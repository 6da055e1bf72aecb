package app.holdfast.stream.core.push;

import app.holdfast.stream.core.model.Json;

/**
 * One account's subscription with a distributor.
 *
 * @param token the secret by which the distributor names it
 * @param endpoint null until the distributor has given one
 * @param failure the plugin's {@code PushFailure}, or null
 */
record Registration(
    String distributor,
    String token,
    String vapid,
    PushKeys keys,
    String endpoint,
    String failure) {
  static Registration from(Json json) {
    return new Registration(
        json.required("distributor"),
        json.required("token"),
        json.required("vapid"),
        PushKeys.from(json.object("keys")),
        json.string("endpoint"),
        json.string("failure"));
  }

  Json toJson() {
    return Json.of("distributor", distributor, "token", token, "vapid", vapid)
        .put("keys", keys.toJson())
        .put("endpoint", endpoint)
        .put("failure", failure);
  }

  /** The plugin's {@code PushRegistration}, which holds nothing that could read a message. */
  Json describe() {
    Json address = endpoint == null ? null : Json.of("endpoint", endpoint, "keys", keys.describe());
    return Json.of("distributor", distributor, "address", address, "failure", failure);
  }

  Registration withEndpoint(String given) {
    return new Registration(distributor, token, vapid, keys, given, null);
  }

  Registration withFailure(String cause) {
    return new Registration(distributor, token, vapid, keys, null, cause);
  }
}
