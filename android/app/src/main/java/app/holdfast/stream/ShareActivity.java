package app.holdfast.stream;

import android.app.Activity;
import android.os.Bundle;

/**
 * Takes a share, and opens the app's one instance. A share sheet starts its target in the sender's
 * task, where the main activity would be a second WebView on the same database.
 */
public final class ShareActivity extends Activity {
  @Override
  protected void onCreate(Bundle savedInstanceState) {
    super.onCreate(savedInstanceState);
    if (savedInstanceState != null) {
      finish();
      return;
    }
    AndroidPlatform platform = AndroidPlatform.of(this);
    try {
      // The right to read the files ends with this activity, so it stays until they are copied.
      SharedIntents.receive(getApplicationContext(), getIntent(), platform.host)
          .whenComplete((done, failure) -> runOnUiThread(this::finish));
      startActivity(Taps.mainIntent(this));
    } catch (RuntimeException unreadable) {
      platform.warn("Cannot read a share", unreadable);
      finish();
    }
  }
}
