//! This machine's addresses on its networks. They come from the list of network adapters, and nothing
//! is contacted.

use std::cmp::Reverse;
use std::net::{IpAddr, Ipv4Addr};

/// The addresses that another machine might reach, likeliest first, each with its adapter's name.
pub(super) fn reachable() -> Vec<(Ipv4Addr, String)> {
    let adapters = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    likeliest_first(
        adapters.filter(|adapter| adapter.is_oper_up()).map(|adapter| (adapter.ip(), adapter.name)),
    )
}

/// Drops the addresses that no other machine can reach, and sorts the rest. A real adapter comes before
/// that of a container, a virtual machine or a VPN, and a home network comes before others.
fn likeliest_first(adapters: impl Iterator<Item = (IpAddr, String)>) -> Vec<(Ipv4Addr, String)> {
    /// How the names of virtual adapters begin.
    const VIRTUAL_PREFIXES: [&str; 22] = [
        "docker",
        "br-",
        "bridge",
        "veth",
        "virbr",
        "virtualbox",
        "vbox",
        "vm",
        "lxc",
        "lxd",
        "cni",
        "podman",
        "flannel",
        "tun",
        "utun",
        "tap",
        "ppp",
        "wg",
        "zt",
        "zerotier",
        "tailscale",
        "hamachi",
    ];
    let usable = adapters.filter_map(|(ip, name)| match ip {
        IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some((ip, name)),
        _ => None,
    });
    let mut usable = Vec::from_iter(usable);
    usable.sort_by_key(|(ip, name)| {
        let name = name.to_lowercase();
        // On Windows, VirtualBox's adapter may have any name, but it has this network.
        let is_virtual = VIRTUAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || name.contains("vpn")
            || ip.octets()[..3] == [192, 168, 56];
        // Private addresses are sorted by falling first byte (192, 172, 10), because homes mostly
        // use 192.168.x.x, while offices and VPNs mostly use 10.x.x.x.
        (is_virtual, !ip.is_private(), Reverse(ip.octets()[0]), *ip)
    });
    usable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_virtual_adapter_is_never_offered_first() {
        let adapters = [
            ("172.17.0.1", "docker0"),
            ("192.168.56.1", "Ethernet 2"),
            ("172.28.0.1", "vEthernet (WSL)"),
            ("192.168.80.1", "VMware Network Adapter VMnet8"),
            ("100.64.0.7", "tailscale0"),
            ("127.0.0.1", "lo"),
            ("169.254.3.3", "eth1"),
            ("10.1.2.3", "eth0"),
            ("192.168.1.5", "Wi-Fi"),
        ];
        let offered = likeliest_first(
            adapters.into_iter().map(|(ip, name)| (ip.parse().unwrap(), name.into())),
        );
        let names: Vec<_> = offered.iter().map(|(_, name)| name.as_str()).collect();
        assert_eq!(names[..2], ["Wi-Fi", "eth0"]);
        assert_eq!(names.len(), adapters.len() - 2, "the loopback and link-local ones are dropped");
    }
}
