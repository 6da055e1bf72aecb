package app.holdfast.stream.core;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Distributors;
import app.holdfast.stream.core.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.Test;

/** What the vault holds: an account's credentials, and its push registration. */
public class SecretsTest extends HostFixture {
  private final List<Json> broadcasts = new CopyOnWriteArrayList<>();

  private String rememberedToken() {
    return call("getRemembered", Json.of()).object("config").string("token");
  }

  private String register() {
    phone.distributor.listener = broadcasts::add;
    call("registerPush", Json.of("distributor", "d", "vapid", "key", "label", "Home"));
    return broadcasts.getLast().required("token");
  }

  private Json registrationAfter(Distributors.Signal signal) {
    host.onPush(signal).join();
    return call("getPush", Json.of()).object("registrations").object("s");
  }

  @Test
  public void followsANewTokenAndGivesItToALaterProcess() {
    assertNull(rememberedToken());
    call("remember", Json.of());
    call("configure", Json.of("baseUrl", baseUrl(), "token", "newer"));
    restart();
    assertEquals("newer", rememberedToken());
  }

  @Test
  public void keepsASecretThroughAKeystoreThatFailsForAWhile() throws IOException {
    call("remember", Json.of());
    Path key = phone.keystore.folder().toPath().resolve("account-s");
    byte[] working = Files.readAllBytes(key);
    Files.write(key, new byte[16]);
    restart();
    assertNull(rememberedToken());
    call("configure", Json.of("baseUrl", baseUrl()));

    Files.write(key, working);
    restart();
    assertEquals("secret-token", rememberedToken());
  }

  @Test
  public void takesAnEndpointOnlyUnderItsOwnTokenAndInAnyLaterProcess() {
    String token = register();
    assertFalse(
        registrationAfter(new Distributors.NewEndpoint("guess", "1", "https://a/")).has("address"));
    restart();
    configure(baseUrl());
    assertEquals(token, register());
    Json address =
        registrationAfter(new Distributors.NewEndpoint(token, "2", "https://b/")).object("address");
    assertEquals("https://b/", address.string("endpoint"));
    assertEquals(Set.of("p256dh", "auth"), Set.copyOf(address.object("keys").names()));
    assertEquals(
        List.of("2"),
        broadcasts.stream().filter(each -> each.has("id")).map(each -> each.string("id")).toList());

    // A failure to renew does not end a registration that stands.
    assertTrue(registrationAfter(new Distributors.Failed(token, "NETWORK")).has("address"));
    registrationAfter(new Distributors.Message(token, "3", new byte[200]));
    assertEquals(List.of(), phone.notices);
  }

  @Test
  public void registersUnderANewTokenAfterAFailureAndUnregistersOnSigningOut() {
    String first = register();
    assertEquals(
        "network", registrationAfter(new Distributors.Failed(first, "NETWORK")).string("failure"));
    String second = register();
    assertNotEquals(first, second);
    assertEquals(
        "unregistered", registrationAfter(new Distributors.Unregistered(second)).string("failure"));

    call("forget", Json.of());
    assertEquals(
        List.of("unregister", second),
        List.of(broadcasts.getLast().string("action"), broadcasts.getLast().string("token")));
    assertEquals(List.of(), Disk.list(phone.keystore.folder()));
  }
}
