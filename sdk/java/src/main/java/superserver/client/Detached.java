package superserver.client;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs uninterruptible work, such as a DNS look-up or a socket's read, on another thread,
 * so that the caller can give up.
 */
final class Detached {
  private Detached() { }

  /** The limit is in nanoseconds. */
  static <T> T call(Callable<T> work, long limit) throws IOException, InterruptedException {
    FutureTask<T> task = new FutureTask<>(work);
    daemon(task, "superserver-login").start();
    try {
      return task.get(limit, TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw new SocketTimeoutException("no answer in time");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } finally {
      task.cancel(true);
    }
  }

  /** Returns a thread that does not keep the game from exiting. */
  static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
