/*
 * The town workload on ENet, with no encryption or rules, written to be cheap:
 * it reads in 1 ms batches, and sends each group one shared packet a tick.
 *
 * A client connects with its player's number as the data, and sends 9-byte
 * steps reliably on channel 0, where each is confirmed by its echo. Its group's
 * steps come on channel 1: reliably, as on SuperServer's feed, or with the
 * argument "lossy" unreliably, which saves their acks.
 */
#include <enet/enet.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { GROUP_SIZE = 50, STEP_BYTES = 9, TICK_MS = 50, MAX_STEPS = 2048 };
enum { MAX_GROUPS = ENET_PROTOCOL_MAXIMUM_PEER_ID / GROUP_SIZE + 1 };

struct group {
    ENetPeer *peers[GROUP_SIZE];
    size_t bytes;
    enet_uint8 steps[MAX_STEPS * STEP_BYTES];
};

static struct group groups[MAX_GROUPS];

static void handle(ENetEvent *event) {
    struct group *group = event->peer->data;
    if (event->type == ENET_EVENT_TYPE_CONNECT && event->data / GROUP_SIZE < MAX_GROUPS) {
        event->peer->data = group = &groups[event->data / GROUP_SIZE];
        group->peers[event->data % GROUP_SIZE] = event->peer;
        /* Without this, ENet drops unreliable packets by itself when round trips vary. */
        enet_peer_throttle_configure(event->peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        if (group && event->packet->dataLength == STEP_BYTES && group->bytes < sizeof group->steps) {
            memcpy(group->steps + group->bytes, event->packet->data, STEP_BYTES);
            group->bytes += STEP_BYTES;
        }
        if (enet_peer_send(event->peer, 0, event->packet) < 0)
            enet_packet_destroy(event->packet);
    }
}

static void fan_out(struct group *group, enet_uint32 flags) {
    ENetPacket *packet = enet_packet_create(group->steps, group->bytes, flags);
    for (int i = 0; i < GROUP_SIZE; i++)
        if (group->peers[i])
            enet_peer_send(group->peers[i], 1, packet);
    if (packet->referenceCount == 0)
        enet_packet_destroy(packet);
    group->bytes = 0;
}

int main(int argc, char **argv) {
    /* Each service call visits every slot, so there are no more than the run needs. */
    size_t players = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    enet_uint32 flags = argc > 2 && strcmp(argv[2], "lossy") == 0 ? 0 : ENET_PACKET_FLAG_RELIABLE;
    ENetAddress address = {.port = ENET_PORT_ANY};
    ENetHost *host = NULL;
    if (players > 0 && enet_initialize() == 0 && enet_address_set_host_ip(&address, "127.0.0.1") == 0)
        host = enet_host_create(&address, players, 2, 0, 0);
    if (!host) {
        fprintf(stderr, "usage: relay PLAYERS [lossy], with at most %d players\n", ENET_PROTOCOL_MAXIMUM_PEER_ID);
        return 1;
    }
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, 8 << 20);
    printf("ready 127.0.0.1:%d\n", host->address.port);
    fflush(stdout);

    for (enet_uint32 next_tick = enet_time_get();;) {
        ENetEvent event;
        enet_uint32 received = host->totalReceivedPackets;
        int joined = 0;
        for (int n = enet_host_service(host, &event, 0); n > 0; n = enet_host_check_events(host, &event)) {
            joined |= event.type == ENET_EVENT_TYPE_CONNECT;
            handle(&event);
        }
        enet_uint32 now = enet_time_get();
        if (now >= next_tick) {
            next_tick += ((now - next_tick) / TICK_MS + 1) * TICK_MS;
            for (int i = 0; i < MAX_GROUPS; i++)
                if (groups[i].bytes > 0)
                    fan_out(&groups[i], flags);
        }
        enet_host_flush(host);
        /* One call stops reading at a connection or after 256 datagrams, and may leave more. */
        if (!joined && host->totalReceivedPackets - received < 256)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}
