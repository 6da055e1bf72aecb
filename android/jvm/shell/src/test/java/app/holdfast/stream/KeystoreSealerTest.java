package app.holdfast.stream;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import app.holdfast.stream.core.model.Sealer;
import java.security.GeneralSecurityException;
import java.security.Security;
import java.util.Arrays;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

public class KeystoreSealerTest extends ShellFixture {
  private static final byte[] PLAIN = {1, 2, 3};

  private final FakeAndroidKeyStore keystore = new FakeAndroidKeyStore();
  private final Sealer sealer = platform.sealer();

  @Before
  public void install() {
    Security.addProvider(keystore);
  }

  @After
  public void remove() {
    Security.removeProvider(keystore.getName());
  }

  private void assertUnreadable(String name, byte[] sealed) {
    assertThrows(GeneralSecurityException.class, () -> sealer.unseal(name, sealed));
  }

  @Test
  public void opensOnlyWhatItSealedUnderThatNameAndNeedsNoUnlock() throws Exception {
    byte[] first = sealer.seal("a", PLAIN);
    assertFalse(Arrays.equals(first, sealer.seal("a", PLAIN)));
    assertArrayEquals(PLAIN, sealer.unseal("a", first));
    assertFalse(
        keystore.lastSpec.isUserAuthenticationRequired()
            || keystore.lastSpec.isUnlockedDeviceRequired());

    sealer.seal("b", PLAIN);
    assertUnreadable("b", first);
    for (int length = 0; length < first.length; length++) {
      assertUnreadable("a", Arrays.copyOf(first, length));
    }
  }

  @Test
  public void replacesAKeyThatIsLostOrBroken() throws Exception {
    byte[] sealed = sealer.seal("a", PLAIN);
    keystore.keys.replaceAll((alias, key) -> new SecretKeySpec(new byte[3], "AES"));
    assertUnreadable("a", sealed);
    sealed = sealer.seal("a", PLAIN);
    assertArrayEquals(PLAIN, sealer.unseal("a", sealed));

    sealer.deleteKey("a");
    assertEquals(Map.of(), keystore.keys);
    assertUnreadable("a", sealed);
  }
}
