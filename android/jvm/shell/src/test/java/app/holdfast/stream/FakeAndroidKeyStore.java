package app.holdfast.stream;

import android.security.keystore.KeyGenParameterSpec;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.Key;
import java.security.KeyStoreSpi;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/**
 * Robolectric has no Keystore. This one keeps ordinary AES keys in memory, under Android's names.
 */
@SuppressWarnings({"serial", "deprecation"})
final class FakeAndroidKeyStore extends Provider {
  final Map<String, Key> keys = new HashMap<>();
  KeyGenParameterSpec lastSpec;

  FakeAndroidKeyStore() {
    super("AndroidKeyStore", 1.0, "");
    offer("KeyStore", getName(), Store::new);
    offer("KeyGenerator", "AES", Generator::new);
  }

  private void offer(String type, String algorithm, Supplier<Object> make) {
    putService(
        new Provider.Service(this, type, algorithm, "", null, null) {
          @Override
          public Object newInstance(Object parameter) {
            return make.get();
          }
        });
  }

  private final class Generator extends KeyGeneratorSpi {
    @Override
    protected void engineInit(AlgorithmParameterSpec spec, SecureRandom random) {
      lastSpec = (KeyGenParameterSpec) spec;
    }

    @Override
    protected void engineInit(SecureRandom random) {}

    @Override
    protected void engineInit(int size, SecureRandom random) {}

    @Override
    protected SecretKey engineGenerateKey() {
      byte[] bytes = new byte[16];
      new SecureRandom().nextBytes(bytes);
      SecretKey key = new SecretKeySpec(bytes, "AES");
      keys.put(lastSpec.getKeystoreAlias(), key);
      return key;
    }
  }

  private final class Store extends KeyStoreSpi {
    @Override
    public Key engineGetKey(String alias, char[] password) {
      return keys.get(alias);
    }

    @Override
    public void engineDeleteEntry(String alias) {
      keys.remove(alias);
    }

    @Override
    public Enumeration<String> engineAliases() {
      return Collections.enumeration(keys.keySet());
    }

    @Override
    public boolean engineContainsAlias(String alias) {
      return keys.containsKey(alias);
    }

    @Override
    public boolean engineIsKeyEntry(String alias) {
      return keys.containsKey(alias);
    }

    @Override
    public int engineSize() {
      return keys.size();
    }

    @Override
    public void engineLoad(InputStream stream, char[] password) {}

    @Override
    public void engineStore(OutputStream stream, char[] password) {}

    @Override
    public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {}

    @Override
    public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain) {}

    @Override
    public void engineSetCertificateEntry(String alias, Certificate certificate) {}

    @Override
    public boolean engineIsCertificateEntry(String alias) {
      return false;
    }

    @Override
    public Certificate engineGetCertificate(String alias) {
      return null;
    }

    @Override
    public Certificate[] engineGetCertificateChain(String alias) {
      return null;
    }

    @Override
    public String engineGetCertificateAlias(Certificate certificate) {
      return null;
    }

    @Override
    public Date engineGetCreationDate(String alias) {
      return null;
    }
  }
}
