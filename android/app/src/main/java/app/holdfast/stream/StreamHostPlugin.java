package app.holdfast.stream;

import android.content.Intent;
import com.getcapacitor.JSObject;
import com.getcapacitor.Plugin;
import com.getcapacitor.PluginCall;
import com.getcapacitor.PluginMethod;
import com.getcapacitor.annotation.CapacitorPlugin;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.json.JSONObject;

/**
 * The methods of {@code definitions.ts}, each handed to the host. All plugins share one thread, and
 * the host does no work on it and throws nothing at it.
 */
@CapacitorPlugin(name = "StreamHost")
public class StreamHostPlugin extends Plugin {
  private final BiConsumer<String, JSONObject> hints =
      (event, data) -> notifyListeners(event, toJs(data));
  private AndroidPlatform platform;

  @Override
  public void load() {
    platform = AndroidPlatform.of(getContext());
    platform.hints = hints;
  }

  @Override
  protected void handleOnStart() {
    platform.host.setForeground(true);
    CompletableFuture.runAsync(() -> CameraPhotos.deleteOld(getContext()));
  }

  @Override
  protected void handleOnStop() {
    platform.host.setForeground(false);
  }

  @Override
  protected void handleOnDestroy() {
    if (platform.hints == hints) {
      platform.hints = null;
    }
  }

  @Override
  protected void handleOnNewIntent(Intent intent) {
    Taps.receive(intent, platform.host);
  }

  @PluginMethod
  public void configure(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void getTokens(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void remember(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void getRemembered(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void forget(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void request(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void submit(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void reattach(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void stop(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void answer(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void retry(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void resend(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void discard(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void subscribe(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void unsubscribe(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void untrack(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void readJournal(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void getJournalHead(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void acknowledge(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void getState(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void setVisibleConversation(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void writeAttachment(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void getAttachmentUrl(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void downloadAttachment(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void openAttachment(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void shareAttachment(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void pruneAttachments(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void takeShared(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void takeTap(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void getPush(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void registerPush(PluginCall call) {
    forward(call);
  }

  @PluginMethod
  public void unregisterPush(PluginCall call) {
    forward(call);
  }

  private void forward(PluginCall call) {
    platform
        .host
        .call(call.getMethodName(), call.getData())
        .whenComplete(
            (result, failure) -> {
              if (failure == null) {
                call.resolve(toJs(result));
              } else {
                call.reject(String.valueOf(failure.getMessage()));
              }
            });
  }

  private static JSObject toJs(JSONObject json) {
    JSObject copy = new JSObject();
    json.keys().forEachRemaining(name -> copy.put(name, json.opt(name)));
    return copy;
  }
}
