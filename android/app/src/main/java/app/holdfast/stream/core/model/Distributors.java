package app.holdfast.stream.core.model;

import java.util.List;

/** The apps that carry UnifiedPush messages. Each is named by its package. */
public interface Distributors {
  record Distributor(String id, String name) {}

  /** What a distributor says of the registration {@code token}. Any app can send one. */
  sealed interface Signal {
    String token();
  }

  /** {@code id} is what to acknowledge, or null. */
  record NewEndpoint(String token, String id, String endpoint) implements Signal {}

  /** {@code id} is what to acknowledge, or null. */
  record Message(String token, String id, byte[] body) implements Signal {}

  /** {@code reason} is the specification's name for it, or null. */
  record Failed(String token, String reason) implements Signal {}

  record Unregistered(String token) implements Signal {}

  List<Distributor> installed();

  /** The answer goes to {@code Host.onPush}. {@code label} names the account in the distributor. */
  void register(String distributor, String token, String vapid, String label);

  void unregister(String distributor, String token);

  void acknowledge(String distributor, String token, String id);
}
