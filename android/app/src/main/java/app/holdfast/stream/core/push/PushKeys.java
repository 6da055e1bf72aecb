package app.holdfast.stream.core.push;

import app.holdfast.stream.core.model.Json;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import okio.Buffer;
import okio.ByteString;

/**
 * A subscription's keys, and the device's half of RFC 8291.
 *
 * @param privateKey in PKCS #8
 * @param publicKey in X.509, which ends with the uncompressed point
 */
record PushKeys(ByteString privateKey, ByteString publicKey, ByteString auth) {
  private static final int POINT_BYTES = 65;
  private static final int SALT_BYTES = 16;
  private static final int AUTH_BYTES = 16;
  private static final int KEY_BYTES = 16;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  /** The salt, the record size, the key id's length, and the sender's point as the key id. */
  private static final int HEADER_BYTES = SALT_BYTES + 4 + 1 + POINT_BYTES;

  private static final byte LAST_RECORD = 2;

  static PushKeys generate() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    KeyPair pair = generator.generateKeyPair();
    byte[] auth = new byte[AUTH_BYTES];
    new SecureRandom().nextBytes(auth);
    return new PushKeys(
        ByteString.of(pair.getPrivate().getEncoded()),
        ByteString.of(pair.getPublic().getEncoded()),
        ByteString.of(auth));
  }

  static PushKeys from(Json json) {
    return new PushKeys(
        ByteString.decodeBase64(json.required("privateKey")),
        ByteString.decodeBase64(json.required("publicKey")),
        ByteString.decodeBase64(json.required("auth")));
  }

  Json toJson() {
    return Json.of(
        "privateKey", privateKey.base64(), "publicKey", publicKey.base64(), "auth", auth.base64());
  }

  /** The {@code keys} that a sender needs. */
  Json describe() {
    return Json.of("p256dh", unpadded(point()), "auth", unpadded(auth));
  }

  /** Throws unless the message was encrypted for these keys, and is whole. */
  String decrypt(ByteString message) throws GeneralSecurityException {
    if (message.size() <= HEADER_BYTES + TAG_BITS / 8) {
      throw new GeneralSecurityException("Too short");
    }
    ByteString salt = message.substring(0, SALT_BYTES);
    ByteString sender = message.substring(HEADER_BYTES - POINT_BYTES, HEADER_BYTES);
    Buffer info = label("WebPush: info").write(point()).write(sender);
    ByteString secret = hkdf(auth, agreeWith(sender), info);
    byte[] key = hkdf(salt, secret, label("Content-Encoding: aes128gcm")).toByteArray();
    byte[] nonce = hkdf(salt, secret, label("Content-Encoding: nonce")).toByteArray();

    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        Cipher.DECRYPT_MODE,
        new SecretKeySpec(key, 0, KEY_BYTES, "AES"),
        new GCMParameterSpec(TAG_BITS, nonce, 0, NONCE_BYTES));
    ByteString padded =
        ByteString.of(cipher.doFinal(message.substring(HEADER_BYTES).toByteArray()));
    int end = padded.lastIndexOf(new byte[] {LAST_RECORD});
    if (end < 0) {
      throw new GeneralSecurityException("Not the last record");
    }
    return padded.substring(0, end).utf8();
  }

  private ByteString point() {
    return publicKey.substring(publicKey.size() - POINT_BYTES);
  }

  /** The sender's key is on the same curve, so its X.509 form starts as ours does. */
  private ByteString agreeWith(ByteString sender) throws GeneralSecurityException {
    byte[] encoded =
        new Buffer()
            .write(publicKey, 0, publicKey.size() - POINT_BYTES)
            .write(sender)
            .readByteArray();
    KeyFactory keys = KeyFactory.getInstance("EC");
    KeyAgreement agreement = KeyAgreement.getInstance("ECDH");
    agreement.init(keys.generatePrivate(new PKCS8EncodedKeySpec(privateKey.toByteArray())));
    agreement.doPhase(keys.generatePublic(new X509EncodedKeySpec(encoded)), true);
    return ByteString.of(agreement.generateSecret());
  }

  /** The first block of HKDF with SHA-256, which is all that is needed here. */
  private static ByteString hkdf(ByteString salt, ByteString secret, Buffer info) {
    return info.writeByte(1).hmacSha256(secret.hmacSha256(salt));
  }

  private static Buffer label(String text) {
    return new Buffer().writeUtf8(text).writeByte(0);
  }

  private static String unpadded(ByteString bytes) {
    return bytes.base64Url().replace("=", "");
  }
}
