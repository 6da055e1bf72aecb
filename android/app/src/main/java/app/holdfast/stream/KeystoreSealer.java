package app.holdfast.stream;

import android.security.keystore.KeyGenParameterSpec;
import android.security.keystore.KeyProperties;
import app.holdfast.stream.core.model.Sealer;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.security.ProviderException;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;
import javax.crypto.spec.GCMParameterSpec;
import okio.Buffer;

/**
 * Seals with AES-GCM under Android's Keystore. The keys need no unlock, since a Stop must leave
 * from a locked phone. The sealed form is the IV and then the ciphertext.
 */
final class KeystoreSealer implements Sealer {
  private static final String KEYSTORE = "AndroidKeyStore";
  private static final String CIPHER = "AES/GCM/NoPadding";
  private static final int IV_BYTES = 12;
  private static final int TAG_BITS = 128;

  @Override
  public byte[] seal(String name, byte[] plain) throws GeneralSecurityException, IOException {
    try {
      return encrypt(keyOf(name), plain);
    } catch (GeneralSecurityException | ProviderException missingOrBroken) {
      return encrypt(newKey(name), plain);
    }
  }

  @Override
  public byte[] unseal(String name, byte[] sealed) throws GeneralSecurityException, IOException {
    try {
      Cipher cipher = Cipher.getInstance(CIPHER);
      cipher.init(
          Cipher.DECRYPT_MODE, keyOf(name), new GCMParameterSpec(TAG_BITS, sealed, 0, IV_BYTES));
      return cipher.doFinal(sealed, IV_BYTES, sealed.length - IV_BYTES);
    } catch (ProviderException | IllegalArgumentException broken) {
      throw new GeneralSecurityException(broken);
    }
  }

  @Override
  public void deleteKey(String name) throws GeneralSecurityException, IOException {
    keyStore().deleteEntry(aliasOf(name));
  }

  private static byte[] encrypt(Key key, byte[] plain) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance(CIPHER);
    cipher.init(Cipher.ENCRYPT_MODE, key);
    return new Buffer().write(cipher.getIV()).write(cipher.doFinal(plain)).readByteArray();
  }

  private static Key keyOf(String name) throws GeneralSecurityException, IOException {
    Key key = keyStore().getKey(aliasOf(name), null);
    if (key == null) {
      throw new GeneralSecurityException("No key");
    }
    return key;
  }

  /** It replaces any key of that name. */
  private static Key newKey(String name) throws GeneralSecurityException {
    KeyGenerator generator = KeyGenerator.getInstance(KeyProperties.KEY_ALGORITHM_AES, KEYSTORE);
    int purposes = KeyProperties.PURPOSE_ENCRYPT | KeyProperties.PURPOSE_DECRYPT;
    generator.init(
        new KeyGenParameterSpec.Builder(aliasOf(name), purposes)
            .setBlockModes(KeyProperties.BLOCK_MODE_GCM)
            .setEncryptionPaddings(KeyProperties.ENCRYPTION_PADDING_NONE)
            .build());
    try {
      return generator.generateKey();
    } catch (ProviderException broken) {
      throw new GeneralSecurityException(broken);
    }
  }

  private static KeyStore keyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KEYSTORE);
    store.load(null);
    return store;
  }

  private static String aliasOf(String name) {
    return "holdfast-vault-" + name;
  }
}
