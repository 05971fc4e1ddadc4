#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace SuperServer
{
    /// <summary>Decides whether a server's certificate is trusted. The runtime checks signatures and dates; this makes up for what .NET or Mono leaves out.</summary>
    sealed class Trust
    {
        const string NamesOid = "2.5.29.17", ServerUseOid = "1.3.6.1.5.5.7.3.1", RsaOid = "1.2.840.113549.1.1.1";
        const string GiveCa = "give the client its CA file, which is data/ca.pem for a development server";

        // Empty where the system's authorities are trusted.
        readonly X509Certificate2[] authorities = Array.Empty<X509Certificate2>();
        // The last certificate that led to one of them. Mono takes a tenth of a second to verify a chain, so a resume skips that.
        byte[] vouchedFor = Array.Empty<byte>();

        public Trust(ClientConfig config)
        {
            if (string.IsNullOrEmpty(config.CaFile) && string.IsNullOrEmpty(config.CaPem)) return;
            string source = string.IsNullOrEmpty(config.CaFile) ? "CaPem" : "the CA file " + config.CaFile;
            try
            {
                string pem = string.IsNullOrEmpty(config.CaFile) ? config.CaPem! : File.ReadAllText(config.CaFile);
                authorities = pem.Split("-----BEGIN CERTIFICATE-----").Skip(1).Select(block => new X509Certificate2(Convert.FromBase64String(block.Split('-')[0]))).ToArray();
            }
            catch (Exception e) when (e is IOException or UnauthorizedAccessException or FormatException or CryptographicException or ArgumentException)
            {
                throw new ClientException(ErrorKind.BadConfig, $"cannot read {source}: {e.Message}", e);
            }
            if (authorities.Length == 0) throw new ClientException(ErrorKind.BadConfig, source + " holds no certificate: give the server's ca.pem");
        }

        /// <summary>Returns what is wrong and what to do about it, or null for a certificate that is trusted.</summary>
        public string? Fault(Address address, X509Certificate? presented, X509Chain? sent, SslPolicyErrors errors)
        {
            if (presented == null) return "it showed none";
            using var leaf = new X509Certificate2(presented.GetRawCertData());
            if (DateTime.UtcNow < leaf.NotBefore.ToUniversalTime() || DateTime.UtcNow > leaf.NotAfter.ToUniversalTime())
            {
                return "it has expired or is not valid yet: check this computer's clock, or tell the server's operator";
            }
            // Mono does not report a wrong name once it has found fault with the chain, as it does under any private CA.
            if (!Names(leaf).Any(name => Matches(name.Tag, name.Value, address))) return $"it was not made for {address.Host}: use a host name that it was made for";
            if (authorities.Length == 0) return errors == SslPolicyErrors.None ? null : GiveCa;
            if (leaf.Extensions.OfType<X509EnhancedKeyUsageExtension>().Any(uses => uses.EnhancedKeyUsages.Cast<Oid>().All(use => use.Value != ServerUseOid)))
            {
                return "it was not made for a server: tell the server's operator";
            }
            try
            {
                if (!vouchedFor.SequenceEqual(leaf.RawData) && !LeadsToAuthority(leaf, sent)) return "another CA signed it: " + GiveCa;
                vouchedFor = leaf.RawData;
                return null;
            }
            catch (Exception e) when (e is CryptographicException or NotSupportedException or NotImplementedException)
            {
                return authorities.All(ca => ca.GetKeyAlgorithm() == RsaOid)
                    ? "this runtime cannot check it: " + e.Message
                    : "Mono and Unity need a CA with an RSA key: to get one, delete ca.pem and ca-key.pem in the server's data folder, restart it, and give every client the new ca.pem";
            }
        }

        bool LeadsToAuthority(X509Certificate2 leaf, X509Chain? sent)
        {
            using var chain = new X509Chain();
            chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
            chain.ChainPolicy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
            chain.ChainPolicy.ExtraStore.AddRange(authorities);
            if (sent != null)
            {
                // The server's intermediate CAs, which each runtime keeps in a place of its own.
                IEnumerable<X509Certificate2> others = sent.ChainPolicy.ExtraStore.Cast<X509Certificate2>().Concat(sent.ChainElements.Cast<X509ChainElement>().Select(element => element.Certificate));
                foreach (X509Certificate2 other in others) chain.ChainPolicy.ExtraStore.Add(new X509Certificate2(other.RawData));
            }
            // With that flag Build accepts any root, and even a chain that reaches none. So look at where it ended.
            if (!chain.Build(leaf) || chain.ChainStatus.Any(status => (status.Status & ~X509ChainStatusFlags.UntrustedRoot) != 0)) return false;
            byte[] root = chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData;
            return authorities.Any(ca => ca.RawData.SequenceEqual(root));
        }

        static bool Matches(byte tag, byte[] value, Address address)
        {
            const byte DnsName = 0x82, IPAddress = 0x87;
            if (address.Literal != null) return tag == IPAddress && value.SequenceEqual(address.Literal.GetAddressBytes());
            string name = Encoding.UTF8.GetString(value), host = address.Host.TrimEnd('.');
            int dot = host.IndexOf('.');
            // A star stands for the whole of the first label, and no more.
            return tag == DnsName && (name.Equals(host, StringComparison.OrdinalIgnoreCase) || (dot > 0 && name.Equals("*" + host.Remove(0, dot), StringComparison.OrdinalIgnoreCase)));
        }

        // netstandard2.1 gives the subject's alternative names only as bytes: a sequence of tagged values.
        static IEnumerable<(byte Tag, byte[] Value)> Names(X509Certificate2 leaf)
        {
            return Values(leaf.Extensions[NamesOid]?.RawData ?? Array.Empty<byte>()).Take(1).SelectMany(sequence => Values(sequence.Value));
        }

        // Splits DER into its values, and stops at one that is cut short.
        static IEnumerable<(byte Tag, byte[] Value)> Values(byte[] der)
        {
            for (int at = 0; at + 2 <= der.Length;)
            {
                byte tag = der[at++];
                int length = der[at++];
                if (length > 127)
                {
                    int digits = length - 128;
                    if (digits > 3 || at + digits > der.Length) yield break;
                    for (length = 0; digits > 0; digits--) length = length << 8 | der[at++];
                }
                if (at + length > der.Length) yield break;
                yield return (tag, new ArraySegment<byte>(der, at, length).ToArray());
                at += length;
            }
        }
    }
}
