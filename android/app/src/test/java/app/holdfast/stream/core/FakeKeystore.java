package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.Sealer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;
import javax.crypto.spec.SecretKeySpec;

/** Real AES, with its keys in files that a test can delete. */
record FakeKeystore(File folder) implements Sealer {
  @Override
  public byte[] seal(String name, byte[] plain) throws GeneralSecurityException, IOException {
    File key = new File(folder, name);
    if (!key.exists()) {
      new Disk().replace(key, KeyGenerator.getInstance("AES").generateKey().getEncoded());
    }
    return cipher(Cipher.ENCRYPT_MODE, name).doFinal(plain);
  }

  @Override
  public byte[] unseal(String name, byte[] sealed) throws GeneralSecurityException, IOException {
    return cipher(Cipher.DECRYPT_MODE, name).doFinal(sealed);
  }

  @Override
  public void deleteKey(String name) {
    new File(folder, name).delete();
  }

  private Cipher cipher(int mode, String name) throws GeneralSecurityException, IOException {
    Cipher cipher = Cipher.getInstance("AES");
    cipher.init(
        mode, new SecretKeySpec(Files.readAllBytes(new File(folder, name).toPath()), "AES"));
    return cipher;
  }
}
