#include "core/store/network_disk.h"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace takt {

bool isOnNetworkDisk(const std::string& path) {
    // Older kernels' headers lack those that stand as numbers.
    static constexpr auto shared = std::to_array<std::uint32_t>({
        NFS_SUPER_MAGIC, SMB_SUPER_MAGIC, AFS_SUPER_MAGIC, AFS_FS_MAGIC, CODA_SUPER_MAGIC,
        OCFS2_SUPER_MAGIC,
        0xFF534D42, // CIFS
        0xFE534D42, // SMB2
        0x00C36400, // Ceph
        0x01161970, // GFS2
        0x0BD00BD0, // Lustre
        0x47504653, // GPFS
        0x65735546  // FUSE, which does not say whether it is sshfs or a local disk
    });
    struct statfs disk {};
    return statfs(path.c_str(), &disk) == 0 &&
           std::ranges::count(shared, static_cast<std::uint32_t>(disk.f_type)) > 0;
}

} // namespace takt
