package app.holdfast.stream;

import android.app.Service;
import android.content.Intent;
import android.os.Binder;
import android.os.IBinder;

/**
 * UnifiedPush requires a service that a distributor can bind for five seconds, which keeps the
 * process from being frozen while it takes a message. The app never starts it, and it does nothing.
 */
public final class PushBinding extends Service {
  @Override
  public IBinder onBind(Intent intent) {
    return new Binder();
  }
}
