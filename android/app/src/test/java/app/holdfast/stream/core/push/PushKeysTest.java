package app.holdfast.stream.core.push;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import okio.Buffer;
import okio.ByteString;
import org.junit.Test;

/** The values are those of RFC 8291, section 5. */
public class PushKeysTest {
  private static final ByteString PRIVATE =
      ByteString.decodeBase64("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94");
  private static final String POINT =
      "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
  private static final String AUTH = "BTBZMqHH6r4Tts7J_aSIgg";
  private static final ByteString MESSAGE =
      ByteString.decodeBase64(
          "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN");

  private static PushKeys exampleKeys() throws GeneralSecurityException {
    KeyFactory factory = KeyFactory.getInstance("EC");
    ByteString any = PushKeys.generate().publicKey();
    var curve =
        ((ECPublicKey) factory.generatePublic(new X509EncodedKeySpec(any.toByteArray())))
            .getParams();
    var secret =
        factory.generatePrivate(new ECPrivateKeySpec(new BigInteger(PRIVATE.hex(), 16), curve));
    Buffer encoded =
        new Buffer().write(any, 0, any.size() - 65).write(ByteString.decodeBase64(POINT));
    return new PushKeys(
        ByteString.of(secret.getEncoded()),
        encoded.readByteString(),
        ByteString.decodeBase64(AUTH));
  }

  @Test
  public void readsTheExampleAfterBeingStored() throws GeneralSecurityException {
    PushKeys keys = PushKeys.from(exampleKeys().toJson());
    assertEquals("When I grow up, I want to be a watermelon", keys.decrypt(MESSAGE));
    assertEquals(
        List.of(POINT, AUTH),
        List.of(keys.describe().string("p256dh"), keys.describe().string("auth")));
  }

  @Test
  public void refusesAMessageThatIsCutChangedOrForOtherKeys() throws GeneralSecurityException {
    PushKeys keys = exampleKeys();
    assertThrows(GeneralSecurityException.class, () -> PushKeys.generate().decrypt(MESSAGE));
    for (int at = 0; at < MESSAGE.size(); at++) {
      ByteString cut = MESSAGE.substring(0, at);
      assertThrows(GeneralSecurityException.class, () -> keys.decrypt(cut));
      byte[] changed = MESSAGE.toByteArray();
      changed[at] ^= 1;
      // The record's size and the key's length are not signed, and not used.
      if (at < 16 || at > 20) {
        assertThrows(GeneralSecurityException.class, () -> keys.decrypt(ByteString.of(changed)));
      }
    }
  }
}
