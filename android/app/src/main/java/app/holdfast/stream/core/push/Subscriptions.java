package app.holdfast.stream.core.push;

import app.holdfast.stream.core.model.Distributors;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Vault;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import okio.ByteString;

/** The app's side of UnifiedPush (AND_3). Each account has a registration of its own. */
public final class Subscriptions {
  private static final String SECRET = "push";

  private final Environment environment;
  private final Vault vault;
  private final BiConsumer<String, Json> onMessage;

  /**
   * {@code onMessage} gets a server id and a decrypted message, and returns once that is stored.
   */
  public Subscriptions(Environment environment, Vault vault, BiConsumer<String, Json> onMessage) {
    this.environment = environment;
    this.vault = vault;
    this.onMessage = onMessage;
  }

  /** The plugin's {@code PushState}. */
  public Json state() {
    List<Json> installed =
        distributors().installed().stream()
            .map(each -> Json.of("id", each.id(), "name", each.name()))
            .collect(Collectors.toList());
    Json registrations = Json.of();
    read().forEach((serverId, each) -> registrations.put(serverId, each.describe()));
    return Json.of("distributors", installed, "registrations", registrations);
  }

  /** Registers an account, or asks again for a registration that stands. */
  public void register(String serverId, String distributor, String vapid, String label)
      throws GeneralSecurityException, IOException {
    Registration known = read().get(serverId);
    // The specification wants a new token after a failure.
    boolean stands =
        known != null
            && known.failure() == null
            && known.distributor().equals(distributor)
            && known.vapid().equals(vapid);
    if (!stands) {
      unregister(serverId);
      String token = UUID.randomUUID().toString();
      known = new Registration(distributor, token, vapid, PushKeys.generate(), null, null);
      write(serverId, known);
    }
    distributors().register(distributor, known.token(), vapid, label);
  }

  public void unregister(String serverId) throws IOException {
    Registration known = read().get(serverId);
    if (known != null) {
      distributors().unregister(known.distributor(), known.token());
      write(serverId, null);
    }
  }

  /** Ignores a signal with an unknown token, since any app can send one. */
  public void receive(Distributors.Signal signal) {
    for (Map.Entry<String, Registration> each : read().entrySet()) {
      if (each.getValue().token().equals(signal.token())) {
        try {
          receive(each.getKey(), each.getValue(), signal);
        } catch (IOException full) {
          environment.platform.warn("Cannot store a push registration", full);
        }
      }
    }
  }

  private void receive(String serverId, Registration known, Distributors.Signal signal)
      throws IOException {
    if (signal instanceof Distributors.Message message) {
      try {
        onMessage.accept(serverId, Json.parse(known.keys().decrypt(ByteString.of(message.body()))));
      } catch (GeneralSecurityException foreign) {
        environment.platform.warn("Cannot decrypt a push", new IOException(foreign));
      }
      acknowledge(known, message.id());
    } else if (signal instanceof Distributors.NewEndpoint given) {
      write(serverId, known.withEndpoint(given.endpoint()));
      acknowledge(known, given.id());
    } else if (signal instanceof Distributors.Unregistered) {
      write(serverId, known.withFailure("unregistered"));
    } else if (signal instanceof Distributors.Failed failed && known.endpoint() == null) {
      write(serverId, known.withFailure("NETWORK".equals(failed.reason()) ? "network" : "refused"));
    }
  }

  private void acknowledge(Registration known, String id) {
    if (id != null) {
      distributors().acknowledge(known.distributor(), known.token(), id);
    }
  }

  /** By server id. With a lost key there are none, and the app registers again. */
  private Map<String, Registration> read() {
    Json stored = vault.read(SECRET);
    Map<String, Registration> all = new LinkedHashMap<>();
    if (stored != null) {
      stored.names().forEach(id -> all.put(id, Registration.from(stored.object(id))));
    }
    return all;
  }

  /** A null registration removes the account's. */
  private void write(String serverId, Registration registration) throws IOException {
    Json stored = vault.read(SECRET);
    Json all = stored == null ? Json.of() : stored;
    all.put(serverId, registration == null ? null : registration.toJson());
    if (all.names().isEmpty()) {
      vault.delete(SECRET);
    } else {
      vault.write(SECRET, all);
    }
    environment.hints.send("pushChanged", null);
  }

  private Distributors distributors() {
    return environment.platform.distributors();
  }
}
