package app.holdfast.stream;

import android.content.Context;
import android.net.ConnectivityManager;
import android.net.Network;
import java.util.function.Consumer;

/** Reports the default network, validated or not, since a LAN with no internet will do. */
final class NetworkWatcher extends ConnectivityManager.NetworkCallback {
  private final Consumer<Boolean> listener;
  private Network current;

  private NetworkWatcher(Network current, Consumer<Boolean> listener) {
    this.current = current;
    this.listener = listener;
  }

  static void watch(Context context, Consumer<Boolean> listener) {
    ConnectivityManager manager = context.getSystemService(ConnectivityManager.class);
    try {
      Network active = manager.getActiveNetwork();
      listener.accept(active != null);
      manager.registerDefaultNetworkCallback(new NetworkWatcher(active, listener));
    } catch (SecurityException bugInAndroid11) {
      // With no way to hear of a network, the host must assume one.
      listener.accept(true);
    }
  }

  @Override
  public void onAvailable(Network network) {
    if (!network.equals(current)) {
      current = network;
      listener.accept(true);
    }
  }

  @Override
  public void onLost(Network network) {
    if (network.equals(current)) {
      current = null;
      listener.accept(false);
    }
  }
}
