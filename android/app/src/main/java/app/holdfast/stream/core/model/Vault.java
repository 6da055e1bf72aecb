package app.holdfast.stream.core.model;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import okio.Buffer;

/** Secrets at rest. Each is a file: one byte for the format's version, and then sealed JSON. */
public final class Vault {
  private static final byte VERSION = 1;

  private final File folder;
  private final Disk disk;
  private final Platform platform;

  /** The secrets that this process has read or written. The Keystore is slow to ask. */
  private final Map<String, String> known = new HashMap<>();

  public Vault(File folder, Disk disk, Platform platform) {
    this.folder = folder;
    this.disk = disk;
    this.platform = platform;
  }

  /** Null if there is none, or its key is lost. The file stays, since the failure may pass. */
  public Json read(String name) {
    if (!known.containsKey(name)) {
      byte[] stored = Disk.readBytes(fileOf(name));
      if (stored.length == 0 || stored[0] != VERSION) {
        return null;
      }
      try {
        byte[] plain = platform.sealer().unseal(name, Arrays.copyOfRange(stored, 1, stored.length));
        known.put(name, new String(plain, StandardCharsets.UTF_8));
      } catch (GeneralSecurityException | IOException lost) {
        platform.warn("Cannot open a secret", new IOException(lost));
        return null;
      }
    }
    return Json.parse(known.get(name));
  }

  /** Whether this process has seen the secret, and so may replace it without losing anything. */
  public boolean isOpen(String name) {
    return known.containsKey(name);
  }

  public void write(String name, Json secret) throws IOException {
    if (secret.toString().equals(known.get(name))) {
      return;
    }
    try {
      byte[] sealed = platform.sealer().seal(name, secret.toBytes());
      disk.replace(fileOf(name), new Buffer().writeByte(VERSION).write(sealed).readByteArray());
    } catch (GeneralSecurityException broken) {
      throw new IOException("The Keystore would not take it", broken);
    }
    known.put(name, secret.toString());
  }

  public void delete(String name) {
    known.remove(name);
    try {
      if (fileOf(name).delete()) {
        platform.sealer().deleteKey(name);
      }
    } catch (GeneralSecurityException | IOException broken) {
      platform.warn("Cannot delete a key", new IOException(broken));
    }
  }

  private File fileOf(String name) {
    return new File(folder, Disk.checkName(name));
  }
}
