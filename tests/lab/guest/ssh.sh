# shellcheck shell=bash
# Logging in to the wall-clock guest: its users and keys, and the client's configuration.

# add_users ROOT PUBLIC_KEY: root, `plain`, and `admin`, who may use sudo without a password.
add_users() {
    local root=$1 home
    printf '%s\n' plain:x:1000:1000::/home/plain:/bin/sh admin:x:1001:1001::/home/admin:/bin/sh \
        >>"$root/etc/passwd"
    printf '%s\n' plain:x:1000: admin:x:1001: >>"$root/etc/group"
    for home in root home/plain home/admin; do
        install -D -m 644 "$2" "$root/$home/.ssh/authorized_keys"
    done
}

# add_sudo ROOT: the guest has no passwords, so it does without PAM's modules.
add_sudo() {
    local root=$1 plugin=usr/libexec/sudo/sudoers.so
    add_programs "$root" "$TOOLS/usr/bin/sudo"
    install -D "$TOOLS/$plugin" "$root/$plugin"
    add_libraries "$root" "$TOOLS/$plugin"
    install -D -m 644 /dev/null "$root/etc/pam.d/sudo"
    cat >"$root/etc/sudoers" <<'EOF'
Defaults !pam_acct_mgmt, !pam_session, !pam_setcred
Defaults secure_path="/usr/sbin:/usr/bin:/sbin:/bin"
root ALL=(ALL:ALL) ALL
admin ALL=(ALL:ALL) NOPASSWD: ALL
EOF
}

# add_ssh ROOT FOLDER: the servers' side goes into the root, the client's keys into the folder.
add_ssh() {
    local root=$1 folder=$2 device key
    need ssh-keygen:openssh-client
    rm -f "$folder"/{key,key.pub,known_hosts}
    ssh-keygen -q -t ed25519 -N '' -C taktlab-test -f "$folder/key"
    add_users "$root" "$folder/key.pub"
    add_sudo "$root"
    add_programs "$root" "$TOOLS/usr/sbin/dropbear"
    mkdir "$root/etc/dropbear"
    for device in talker listener client server pc rebooting; do
        key=$(with_tool_libraries "$TOOLS/usr/bin/dropbearkey" -t ed25519 \
            -f "$root/etc/dropbear/$device" 2>&1 | grep -o '^ssh-ed25519 [^ ]*') ||
            fail "dropbearkey cannot make a host key."
        echo "$device $key" >>"$folder/known_hosts"
    done
}

# write_ssh_client FOLDER FIRST_PORT: the ports are in the order in which `start` forwards them.
write_ssh_client() {
    local folder=$1 ssh
    # Not from the PATH, which may begin with the wrapper of an earlier guest.
    ssh=$(command -pv ssh) || fail "ssh is missing. Install the package openssh-client."
    mkdir -p "$folder/bin"
    printf '#!/usr/bin/env bash\nexec %q -F %q "$@"\n' "$ssh" "$folder/ssh_config" >"$folder/bin/ssh"
    chmod +x "$folder/bin/ssh"
    cat >"$folder/ssh_config" <<EOF
Host talker-user
    User plain
Host talker-sudo
    User admin
Host talker-cuttable
    Port $(($2 + 1))
Host listener
    Port $(($2 + 2))
    HostKeyAlias listener
Host client
    Port $(($2 + 3))
    HostKeyAlias client
Host server
    Port $(($2 + 4))
    HostKeyAlias server
Host pc
    Port $(($2 + 5))
    HostKeyAlias pc
Host rebooting
    Port $(($2 + 6))
    HostKeyAlias rebooting
Host stranger
    HostKeyAlias stranger
    StrictHostKeyChecking accept-new
Host talker talker-user talker-sudo talker-cuttable listener client server pc rebooting stranger
    HostName 127.0.0.1
    Port $2
    User root
    HostKeyAlias talker
    IdentityFile "$folder/key"
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile "$folder/known_hosts"
    GlobalKnownHostsFile /dev/null
    UpdateHostKeys no
    # The post-quantum default is slow under emulation.
    KexAlgorithms curve25519-sha256
EOF
}
