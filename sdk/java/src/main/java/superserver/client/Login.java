package superserver.client;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import superserver.client.ClientException.Kind;
import superserver.client.transport.Time;

/** Gets sessions and accounts from whichever server will answer. One thread uses it at a time. It keeps no password. */
final class Login {
  /** How long a request may take while there is a better use for the time. */
  private static final long HASTY = 3 * Time.SECOND;
  private static final long PATIENT = 15 * Time.SECOND;

  private interface Attempt<T> {
    T at(URI server) throws Refusal, InterruptedException;
  }

  private interface Request<T> {
    T to(URI server, long limit) throws Refusal, InterruptedException;
  }

  private final Https https;
  private final Random random;
  /** In the order in which to try them. */
  private final List<URI> servers;

  Login(Config config, Random random) {
    this.random = random;
    https = new Https(config.authorities);
    servers = new ArrayList<>(config.servers);
    Collections.rotate(servers, random.nextInt(servers.size()));
  }

  /** Logs in as configured. */
  Grant first(Config config) throws ClientException, InterruptedException {
    Map<String, ?> body = body(config, config.character.isEmpty() ? Map.of() : Map.of("character", config.character));
    return retry(config, true, (server, limit) -> {
      Grant grant;
      try {
        grant = login(server, body, limit);
      } catch (Refusal refusal) {
        // Programs older than BAD_REQUEST may switch over the kinds with no default, so other logins never give it.
        throw config.credentials.containsKey("guest") ? refusal.orBadRequest() : refusal;
      }
      if (!config.character.isEmpty() && grant.character().name().isEmpty()) {
        throw new Refusal(Kind.WRONG_PROTOCOL, "it is too old to choose a character", "wrong_protocol", 0);
      }
      return grant;
    });
  }

  /** Posts to one of an account's routes, and returns the answer. */
  Map<String, Object> call(Config config, String route, Map<String, ?> fields, boolean hurry)
      throws ClientException, InterruptedException {
    return retry(config, hurry, (server, limit) -> {
      Map<String, Object> answer;
      try {
        answer = post(server, route, body(config, fields), limit);
      } catch (Refusal refusal) {
        throw refusal.orBadRequest();
      }
      if (Json.member(answer, "name", "").isEmpty()) {
        throw new Refusal(Kind.WRONG_PROTOCOL, "its reply is about no account", "", 0);
      }
      return answer;
    });
  }

  private static Map<String, ?> body(Config config, Map<String, ?> fields) {
    Map<String, Object> body = new HashMap<>(fields);
    body.putAll(config.credentials);
    body.put("protocol", 1);
    return body;
  }

  /** Repeats a request, waiting for a full or busy server until the timeout. */
  private <T> T retry(Config config, boolean hurry, Request<T> request) throws ClientException, InterruptedException {
    long start = System.nanoTime();
    long deadline = start + config.timeout.toNanos();
    Backoff backoff = new Backoff(0, random);
    boolean hasty = hurry && servers.size() > 1;
    Refusal earlier = null;
    while (true) {
      long limit = hasty ? Math.min(HASTY, config.timeout.toNanos() / servers.size()) : PATIENT;
      long roundStart = System.nanoTime();
      try {
        return round(server -> attempt(server, config, request, limit, deadline));
      } catch (Refusal refusal) {
        long now = System.nanoTime();
        if (now >= deadline && earlier != null && refusal.kind == Kind.UNREACHABLE) {
          throw earlier.toException();
        }
        earlier = refusal;
        // A server that seemed to hang may only be slow.
        boolean cutShort = hasty && now - roundStart >= limit;
        long pause = refusal.retryAfter + backoff.pause(now - start, 0);
        if (!refusal.willPass() && !cutShort || deadline - now - pause < Time.SECOND / 2) {
          throw refusal.toException();
        }
        hasty &= !cutShort;
        TimeUnit.NANOSECONDS.sleep(pause);
      }
    }
  }

  /** Tries each server once. It names the login, so that a player who was kicked or replaced unawares is refused. */
  Grant again(String token, long login, boolean hasty) throws Refusal, InterruptedException {
    Map<String, ?> body = Map.of("protocol", 1, "token", token, "return_to", login);
    return round(server -> login(server, body, hasty ? HASTY : PATIENT));
  }

  private <T> T round(Attempt<T> attempt) throws Refusal, InterruptedException {
    Refusal best = null;
    for (int i = 0; i < servers.size(); i++) {
      URI server = servers.get(0);
      // This server goes last even if it answers: if its session is lost, it is the likeliest to be down.
      Collections.rotate(servers, -1);
      try {
        return attempt.at(server);
      } catch (Refusal refusal) {
        if (refusal.isTheAccounts()) {
          throw refusal;
        }
        best = best == null || hope(refusal) > hope(best) ? refusal : best;
      }
    }
    throw best;
  }

  /** Ranks refusals, so that a client gives up only when no server may do better. */
  private static int hope(Refusal refusal) {
    if (refusal.willPass()) {
      return 3;
    }
    return "wrong_protocol".equals(refusal.code) ? 0 : refusal.kind == Kind.UNREACHABLE ? 1 : 2;
  }

  private <T> T attempt(URI server, Config config, Request<T> request, long limit, long deadline)
      throws Refusal, InterruptedException {
    Refusal unregistered = null;
    try {
      if (config.register && config.credentials.containsKey("password")) {
        post(server, "/v1/register", body(config, Map.of()), within(limit, deadline));
      }
    } catch (Refusal refusal) {
      // Even if registering is refused, the account may exist already, so the request goes on.
      if (refusal.kind == Kind.UNREACHABLE || refusal.kind == Kind.UNTRUSTED) {
        throw refusal;
      }
      unregistered = refusal;
    }
    try {
      return request.to(server, within(limit, deadline));
    } catch (Refusal refusal) {
      throw unregistered != null && refusal.kind == Kind.WRONG_PASSWORD ? unregistered : refusal;
    }
  }

  private static long within(long limit, long deadline) {
    return Time.clamp(deadline - System.nanoTime(), 0, limit);
  }

  private Grant login(URI server, Map<String, ?> body, long limit) throws Refusal, InterruptedException {
    try {
      return Grant.of(post(server, "/v1/login", body, limit));
    } catch (IllegalArgumentException e) {
      throw new Refusal(Kind.WRONG_PROTOCOL, server.getAuthority() + " gave no session of protocol 1", "", 0);
    } catch (IOException e) {
      throw Refusal.of(server, e);
    }
  }

  private Map<String, Object> post(URI server, String route, Map<String, ?> body, long limit)
      throws Refusal, InterruptedException {
    try {
      Https.Answer answer = https.post(URI.create(server + route), body, limit);
      if (answer.status() / 100 != 2) {
        throw Refusal.of(server, answer);
      }
      return answer.body();
    } catch (IOException e) {
      throw Refusal.of(server, e);
    }
  }
}
