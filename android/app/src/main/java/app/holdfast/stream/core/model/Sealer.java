package app.holdfast.stream.core.model;

import java.io.IOException;
import java.security.GeneralSecurityException;

/** Encrypts with keys that never leave the phone, one for each name. */
public interface Sealer {
  /** Makes a new key if the name has none that works. */
  byte[] seal(String name, byte[] plain) throws GeneralSecurityException, IOException;

  /** Throws if the key is lost, or the bytes have been changed. */
  byte[] unseal(String name, byte[] sealed) throws GeneralSecurityException, IOException;

  void deleteKey(String name) throws GeneralSecurityException, IOException;
}
