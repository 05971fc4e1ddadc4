#nullable enable
using System;
using System.Net;
using System.Net.Sockets;

namespace SuperServer
{
    /// <summary>Where one login listens.</summary>
    sealed class Address
    {
        const int DefaultPort = 9733;

        /// <summary>A bare host gets the login's port. A URL without one means 443 or 80, as everywhere.</summary>
        public Address(string server)
        {
            if (server.Contains('@')) throw Bad("the server's address holds an @: give the name and password apart from it");
            bool bare = !server.Contains("://", StringComparison.Ordinal);
            bool bareIPv6 = bare && !server.Contains('[') && IPAddress.TryParse(server, out IPAddress ip) && ip.AddressFamily == AddressFamily.InterNetworkV6;
            // Uri would fill in a known scheme's port, and so hide that none was given.
            string text = !bare ? server : bareIPv6 ? $"bare://[{server}]" : "bare://" + server;
            if (!Uri.TryCreate(text, UriKind.Absolute, out Uri url) || url.Host.Length == 0 || !(bare || url.Scheme is "https" or "wss" or "http" or "ws"))
            {
                throw Bad($"\"{server}\" is not a server's address: write it like wss://example.com:{DefaultPort}");
            }
            Secure = !(url.Scheme is "http" or "ws");
            Host = url.IdnHost.Trim('[', ']').ToLowerInvariant();
            Port = url.Port >= 0 ? url.Port : bare ? DefaultPort : Secure ? 443 : 80;
            Routes = url.AbsolutePath.TrimEnd('/') + "/v1/";
            Literal = IPAddress.TryParse(Host, out IPAddress literal) ? literal : null;
            if (!Secure && !(Literal == null ? Host == "localhost" : IPAddress.IsLoopback(Literal)))
            {
                throw Bad($"\"{server}\" would send the password unencrypted, which is allowed only to this computer: begin it with wss://");
            }
        }

        public bool Secure { get; }
        public string Host { get; }
        /// <summary>The host, if it is an IP address.</summary>
        public IPAddress? Literal { get; }
        public int Port { get; }
        /// <summary>The path that each route's name follows.</summary>
        public string Routes { get; }
        public string Authority => Host.Contains(':') ? $"[{Host}]:{Port}" : $"{Host}:{Port}";

        static ClientException Bad(string why) => new ClientException(ErrorKind.BadConfig, why);
    }
}
