package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Distributors;
import app.holdfast.stream.core.model.Json;
import java.util.List;
import java.util.function.Consumer;

/** Passes on what the host would broadcast to a distributor. */
final class FakeDistributor implements Distributors {
  volatile List<Distributor> installed = List.of();
  volatile Consumer<Json> listener = broadcast -> {};

  @Override
  public List<Distributor> installed() {
    return installed;
  }

  @Override
  public void register(String distributor, String token, String vapid, String label) {
    listener.accept(Json.of("action", "register", "token", token, "vapid", vapid));
  }

  @Override
  public void unregister(String distributor, String token) {
    listener.accept(Json.of("action", "unregister", "token", token));
  }

  @Override
  public void acknowledge(String distributor, String token, String id) {
    listener.accept(Json.of("action", "acknowledge", "token", token, "id", id));
  }
}
