package superserver.client.transport;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** One direction's AES-128-GCM key. */
final class Key {
  static final int TAG = 16;
  private static final String HMAC = "HmacSHA256";

  private final SecretKeySpec key;
  private final Cipher cipher;

  Key(byte[] secret, byte[] salt, String use) {
    key = new SecretKeySpec(derive(secret, salt, use), "AES");
    try {
      cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java lacks AES-GCM", e);
    }
  }

  /** HKDF-SHA256, which Java 17 lacks. One block of output is enough. */
  static byte[] derive(byte[] secret, byte[] salt, String use) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(salt, HMAC));
      mac.init(new SecretKeySpec(mac.doFinal(secret), HMAC));
      mac.update(("superserver 1 " + use).getBytes(StandardCharsets.US_ASCII));
      return Arrays.copyOf(mac.doFinal(new byte[] {1}), 16);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java lacks HMAC-SHA256", e);
    }
  }

  byte[] seal(long number, byte[] header, byte[] plain) {
    return run(Cipher.ENCRYPT_MODE, number, header, plain);
  }

  /** Returns null for a forgery. */
  byte[] open(long number, byte[] header, byte[] sealed) {
    return sealed.length < TAG ? null : run(Cipher.DECRYPT_MODE, number, header, sealed);
  }

  private byte[] run(int mode, long number, byte[] header, byte[] input) {
    try {
      cipher.init(mode, key, new GCMParameterSpec(8 * TAG, ByteBuffer.allocate(12).putLong(4, number).array()));
      cipher.updateAAD(header);
      return cipher.doFinal(input);
    } catch (AEADBadTagException e) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM failed", e);
    }
  }
}
