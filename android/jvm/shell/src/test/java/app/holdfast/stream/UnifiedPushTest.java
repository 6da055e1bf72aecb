package app.holdfast.stream;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.PendingIntent;
import android.content.ComponentName;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ActivityInfo;
import android.content.pm.ServiceInfo;
import android.os.Build;
import app.holdfast.stream.core.model.Distributors;
import java.util.List;
import java.util.stream.Stream;
import okio.ByteString;
import org.junit.Test;
import org.robolectric.Robolectric;
import org.robolectric.util.ReflectionHelpers;

/** The broadcasts of specification AND_3, in both directions. */
public class UnifiedPushTest extends ShellFixture {
  private static final String OUT = "org.unifiedpush.android.distributor.";
  private static final String IN = "org.unifiedpush.android.connector.";

  private void install(String name, boolean exported) {
    var packages = shadowOf(application.getPackageManager());
    ComponentName receiver = new ComponentName(name, name + ".Receiver");
    ActivityInfo info = packages.addReceiverIfNotPresent(receiver);
    info.exported = exported;
    packages.addOrUpdateReceiver(info);
    packages.addIntentFilterForReceiver(receiver, new IntentFilter(OUT + "REGISTER"));
  }

  private Intent from(String action) {
    return new Intent(IN + action).setPackage(application.getPackageName()).putExtra("token", "t");
  }

  @Test
  public void listsTheAppsThatCanBeAsked() {
    assertEquals(List.of(), platform.distributors().installed());
    install("test.pigeon", true);
    install("test.closed", false);
    assertEquals(
        List.of("test.pigeon"),
        platform.distributors().installed().stream().map(Distributors.Distributor::id).toList());
  }

  @Test
  public void speaksToTheChosenDistributorAlone() {
    Distributors distributors = platform.distributors();
    distributors.register("test.pigeon", "t", "key", "家".repeat(50));
    distributors.acknowledge("test.pigeon", "t", "7");
    ReflectionHelpers.setStaticField(Build.VERSION.class, "SDK_INT", Build.VERSION_CODES.TIRAMISU);
    distributors.unregister("test.pigeon", "t");
    ReflectionHelpers.setStaticField(Build.VERSION.class, "SDK_INT", Build.VERSION_CODES.BAKLAVA);

    List<Intent> sent = shadowOf(application).getBroadcastIntents();
    assertEquals(
        Stream.of("REGISTER", "MESSAGE_ACK", "UNREGISTER")
            .map(action -> OUT + action + " test.pigeon t")
            .toList(),
        sent.stream()
            .map(
                each ->
                    each.getAction() + " " + each.getPackage() + " " + each.getStringExtra("token"))
            .toList());
    assertEquals("key", sent.get(0).getStringExtra("vapid"));
    assertTrue(ByteString.encodeUtf8(sent.get(0).getStringExtra("message")).size() <= 100);
    assertEquals("7", sent.get(1).getStringExtra("id"));
    assertTrue(sent.get(2).getParcelableExtra("pi", PendingIntent.class).isImmutable());
  }

  @Test
  public void passesOnWhatIsWholeAndStartsNoService() {
    for (Intent intent :
        List.of(
            from("NEW_ENDPOINT"),
            from("MESSAGE").putExtra("bytesMessage", "not bytes"),
            from("UNREGISTERED").putExtra("token", 7),
            from("NEW_ENDPOINT").putExtra("endpoint", "https://push/").putExtra("id", "1"),
            from("REGISTRATION_FAILED").putExtra("reason", "NETWORK"),
            from("UNREGISTERED"),
            from("MESSAGE").putExtra("bytesMessage", new byte[] {7}))) {
      application.sendBroadcast(intent);
    }
    idle();
    assertArrayEquals(new byte[] {7}, ((Distributors.Message) arguments.removeLast()).body());
    assertEquals(
        List.of(
            new Distributors.NewEndpoint("t", "1", "https://push/"),
            new Distributors.Failed("t", "NETWORK"),
            new Distributors.Unregistered("t")),
        arguments);
    assertNull(shadowOf(application).getNextStartedService());
  }

  @Test
  public void letsADistributorRaiseTheProcess() {
    Intent raise = from("RAISE_TO_FOREGROUND");
    ServiceInfo found = application.getPackageManager().resolveService(raise, 0).serviceInfo;
    assertEquals(PushBinding.class.getName(), found.name);
    assertTrue(found.exported);
    assertNotNull(Robolectric.setupService(PushBinding.class).onBind(raise));
  }
}
