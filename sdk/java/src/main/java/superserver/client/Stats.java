package superserver.client;

import java.time.Duration;
import java.util.Optional;

/**
 * The connection's figures at one moment. Those up to resends are the latest session's, and later
 * counts are totals over all sessions.
 *
 * @param roundTrip smoothed; 100 ms until measured
 * @param roundTripVariance how much it varies
 * @param loss the share of recent packets that were not acked, from 0 to 1
 * @param packetsSent by UDP or the feed
 * @param packetsReceived genuine ones
 * @param resends parts sent again because their timer ran out
 * @param datagramsRefused received, but damaged, repeated or forged
 * @param feeds connections that attached
 * @param sessions logins that succeeded
 * @param inWorld events can be sent
 * @param feedAttached the world is arriving
 * @param tunnelled UDP does not work, so the feed carries the datagrams
 * @param openEvents those that await a verdict
 * @param lateSteps steps that were held, and confirmed too late to draw on time
 * @param loginError why the last attempt to log in again failed, until one succeeds
 */
public record Stats(Duration roundTrip, Duration roundTripVariance, double loss, long packetsSent,
    long packetsReceived, long resends, long datagramsRefused, long feeds, long sessions, boolean inWorld,
    boolean feedAttached, boolean tunnelled, int openEvents, long lateSteps, Optional<ClientException> loginError) { }
