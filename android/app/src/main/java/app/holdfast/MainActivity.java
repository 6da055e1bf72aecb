package app.holdfast;

import android.content.Intent;
import android.os.Bundle;
import android.view.ViewGroup;
import android.webkit.RenderProcessGoneDetail;
import android.webkit.WebView;
import app.holdfast.stream.StreamHostPlugin;
import com.getcapacitor.BridgeActivity;
import com.getcapacitor.WebViewListener;

/** The app's one screen. The host does not need it, so it may be destroyed at any time. */
public class MainActivity extends BridgeActivity {
  private boolean visible;
  private boolean rendererGone;

  @Override
  protected void onCreate(Bundle savedInstanceState) {
    // A recreated activity gets its first intent again, but that tap, link or share has been acted
    // on.
    if (savedInstanceState != null) {
      setIntent(new Intent(Intent.ACTION_MAIN));
    }
    registerPlugin(StreamHostPlugin.class);
    bridgeBuilder.addWebViewListener(new RendererWatcher());
    super.onCreate(savedInstanceState);
  }

  @Override
  public void onStart() {
    super.onStart();
    visible = true;
    if (rendererGone) {
      recreate();
    }
  }

  @Override
  public void onStop() {
    visible = false;
    super.onStop();
  }

  /**
   * Unless a listener says that it has dealt with a dead renderer, Android kills the process,
   * service and all.
   */
  private final class RendererWatcher extends WebViewListener {
    @Override
    public boolean onRenderProcessGone(WebView view, RenderProcessGoneDetail detail) {
      rendererGone = true;
      if (view.getParent() instanceof ViewGroup parent) {
        parent.removeView(view);
      }
      if (visible) {
        recreate();
      }
      return true;
    }
  }
}
