//! This machine's addresses on its networks. It goes by the list of adapters, and contacts nothing.

use std::cmp::Reverse;
use std::net::{IpAddr, Ipv4Addr};

/// Each with its adapter's name, likeliest first.
pub(super) fn reachable() -> Vec<(Ipv4Addr, String)> {
    let adapters = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    ranked(adapters.filter(|it| it.is_oper_up()).map(|adapter| (adapter.ip(), adapter.name)))
}

/// The addresses that another machine might reach. A real adapter comes before one of a container, a
/// virtual machine or a VPN, and a home network before others.
fn ranked(adapters: impl Iterator<Item = (IpAddr, String)>) -> Vec<(Ipv4Addr, String)> {
    const VIRTUAL: [&str; 22] = [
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
        let is_virtual = VIRTUAL.iter().any(|start| name.starts_with(start))
            || name.contains("vpn")
            || ip.octets()[..3] == [192, 168, 56];
        // Homes have 192.168, and 10 is the likeliest to be an office's or a VPN's.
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
        let order =
            ranked(adapters.into_iter().map(|(ip, name)| (ip.parse().unwrap(), name.into())));
        assert_eq!((order.len(), order[0].1.as_str(), order[1].1.as_str()), (7, "Wi-Fi", "eth0"));
    }
}
