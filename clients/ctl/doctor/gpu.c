/* The NVIDIA card or Jetson, its driver, and the CUDA toolkit that shimmerd was built with. */
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/doctor/machine.h"
#include "clients/shared/fields.h"
#include "common/text.h"

#define REBUILD "make deb && sudo apt install --reinstall ./build/deb/*.deb"
#define BLACKLIST_NOUVEAU                                                     \
    "echo 'blacklist nouveau' | sudo tee /etc/modprobe.d/no-nouveau.conf && " \
    "sudo update-initramfs -u && sudo reboot"

/* Debian and Ubuntu 24.04 package CUDA 11 or 12, which suits their drivers and the older cards. */
static const char rebuild_with_packaged_toolkit[] =
    "sudo apt install nvidia-cuda-toolkit && export NVCC=/usr/bin/nvcc && " REBUILD;

/* NVIDIA gives out PCI device IDs in order, so each generation starts at one of these. */
enum { FIRST_MAXWELL_ID = 0x1340, FIRST_TURING_ID = 0x1e00, FIRST_BLACKWELL_ID = 0x2900 };

enum {
    NVIDIA_VENDOR_ID = 0x10de,
    DISPLAY_CLASS = 0x03,
    VGA_SUBCLASS = 0x0300,
    LAST_CUDA_BEFORE_TURING = 12, /* for Maxwell, Pascal and Volta */
    LAST_DRIVER_BEFORE_TURING = 580,
    FIRST_BLACKWELL_DRIVER = 570,
};

struct card {
    long id; /* 0 if there is no card */
    bool is_vga;
    struct string name, driver;
};

static long read_hex(const char *root, const char *folder, const char *name)
{
    return strtol(file_read(root, folder, name).text, NULL, 16);
}

/* Of several cards, CUDA puts the fastest first, which is taken to be the newest. */
static struct card find_card(const char *root)
{
    struct card card = { 0 };
    struct file_list devices = file_list(root, "/sys/bus/pci/devices/*");
    for (size_t i = 0; i < devices.count; i++) {
        const char *device = file_list_at(&devices, i), *address = basename(device);
        long class = read_hex(root, device, "class"), id = read_hex(root, device, "device");
        if (read_hex(root, device, "vendor") != NVIDIA_VENDOR_ID || class >> 16 != DISPLAY_CLASS ||
            id <= card.id)
            continue;
        struct string folder = string_format("/proc/driver/nvidia/gpus/%s", address);
        struct string model =
            string_property(file_read(root, folder.text, "information").text, "Model");
        card = (struct card){
            .id = id,
            .is_vga = class >> 8 == VGA_SUBCLASS,
            .name = *model.text ? model : string_format("NVIDIA card %04lx at %s", id, address),
            .driver = file_link_name(root, device, "driver"),
        };
    }
    file_list_finish(&devices);
    return card;
}

void gpu_read(struct machine *machine)
{
    const char *root = machine->root;
    struct gpu *gpu = &machine->gpu;
    struct string chips = file_read(root, "/proc/device-tree", "compatible");
    if (strstr(chips.text, "nvidia,tegra")) {
        gpu->is_jetson = gpu->is_usable = true;
        gpu->has_driver = file_exists(root, "/etc/nv_tegra_release");
        /* Orin and Thor. Earlier Jetsons do not use nvidia-drm. */
        gpu->has_outputs = string_has_word(chips.text, "nvidia,tegra234") ||
                           string_has_word(chips.text, "nvidia,tegra264");
    } else {
        struct card card = find_card(root);
        gpu->is_usable = card.id >= FIRST_MAXWELL_ID;
        gpu->has_driver = strcmp(card.driver.text, "nvidia") == 0;
        gpu->has_outputs = card.is_vga;
    }
    gpu->is_usable &= !machine->settings.wants_cpu;
}

/* A daemon that is on the GPU has shown that the versions go together, as they can by way of
 * NVIDIA's forward compatibility package. */
static bool is_on_gpu(const struct machine *machine)
{
    return strcmp(text_field(machine->status, "backend"), "cuda") == 0;
}

static void check_jetson(const struct machine *machine, struct report *report)
{
    struct string model = file_read(machine->root, "/proc/device-tree", "model");
    struct string line = file_read(machine->root, "/etc", "nv_tegra_release");
    long release = text_starts_with(line.text, "# R") ? strtol(line.text + 3, NULL, 10) : 0;
    int newest_cuda = release >= 38 ? 13 : release >= 36 ? 12 : release >= 34 ? 11 : 10;
    const char *rebuild = "sudo apt install nvidia-jetpack && " REBUILD;
    if (is_on_gpu(machine))
        report_ok(report, "%s, and the daemon is on its GPU", model.text);
    else if (release == 0)
        report_fault(report, "# flash it with NVIDIA's JetPack",
                     "%s does not run Jetson Linux, which has its GPU's driver", model.text);
    else if (machine->cuda_major == 0)
        report_fault(report, rebuild, "this build has no CUDA code, so the GPU of %s is unused",
                     model.text);
    else if (machine->cuda_major > newest_cuda)
        report_fault(report, rebuild,
                     "this build is for CUDA %d, but Jetson Linux R%ld has CUDA %d",
                     machine->cuda_major, release, newest_cuda);
    else
        report_ok(report, "%s, Jetson Linux R%ld, and a build for CUDA %d", model.text, release,
                  machine->cuda_major);
}

static bool is_ubuntu(const char *root)
{
    struct string release = file_read(root, "/etc", "os-release");
    return strstr(string_property(release.text, "ID").text, "ubuntu") ||
           strstr(string_property(release.text, "ID_LIKE").text, "ubuntu");
}

/* Debian's nvidia-driver does not bring in libcuda1. Blackwell needs the open kernel modules. */
static const char *driver_cure(const char *root, const struct card *card)
{
    if (is_ubuntu(root))
        return card->id >= FIRST_BLACKWELL_ID
                   ? "sudo apt install nvidia-driver-580-open && sudo reboot"
                   : "sudo apt install nvidia-driver-580 && sudo reboot";
    if (card->id >= FIRST_BLACKWELL_ID)
        return "sudo apt install linux-headers-generic nvidia-open && sudo reboot "
               "# from NVIDIA's apt repository";
    return "sudo apt install linux-headers-generic nvidia-driver libcuda1 && sudo reboot "
           "# from contrib and non-free";
}

/* The version of the driver's CUDA library: `preferred` if that is among those installed, else any
 * of them, else "". */
static struct string library_version(const char *root, const char *preferred)
{
    struct string version = { "" };
    struct file_list list =
        file_list(root, "/usr/{lib,lib64,lib/*,lib/*/nvidia/*,local/nvidia/lib64}/libcuda.so.*.*");
    for (size_t i = 0; i < list.count && (i == 0 || strcmp(version.text, preferred) != 0); i++)
        version = string_format("%s", basename(file_list_at(&list, i)) + strlen("libcuda.so."));
    file_list_finish(&list);
    return version;
}

/* Returns whether a driver that suits the card is in use. */
static bool check_driver(const struct machine *machine, struct report *report,
                         const struct card *card, const char *version)
{
    const char *root = machine->root, *name = card->name.text, *install = driver_cure(root, card);
    struct string library = library_version(root, version);
    long branch = strtol(*version ? version : library.text, NULL, 10);
    bool is_proprietary =
        *version && !strstr(file_read(root, "/proc/driver/nvidia", "version").text, "Open Kernel");

    if (card->id < FIRST_TURING_ID && branch > LAST_DRIVER_BEFORE_TURING)
        report_fault(report, install, "driver %ld has dropped %s, whose last is %d", branch, name,
                     LAST_DRIVER_BEFORE_TURING);
    else if (card->id >= FIRST_BLACKWELL_ID && branch > 0 &&
             (branch < FIRST_BLACKWELL_DRIVER || is_proprietary))
        report_fault(report, install, "%s needs the open kernel modules of driver %d or later",
                     name, FIRST_BLACKWELL_DRIVER);
    else if (strcmp(card->driver.text, "nouveau") == 0)
        report_fault(report, *library.text ? BLACKLIST_NOUVEAU : install,
                     "%s is driven by nouveau, which has no CUDA", name);
    else if (*card->driver.text && !machine->gpu.has_driver)
        report_note(report, "%s is given to %s, so Shimmer cannot use it", name, card->driver.text);
    else if (!machine->gpu.has_driver && !*library.text)
        report_fault(report, install, "%s has no driver", name);
    else if (!machine->gpu.has_driver)
        report_fault(
            report,
            "sudo apt install linux-headers-$(uname -r) && sudo dkms autoinstall && "
            "sudo modprobe nvidia",
            "driver %s is installed, but has not taken %s; its module may not be built for "
            "this kernel, or Secure Boot may refuse it, as \"sudo dmesg\" would show",
            library.text, name);
    else if (!*library.text)
        report_fault(report,
                     is_ubuntu(root)
                         ? string_format("sudo apt install libnvidia-compute-%ld", branch).text
                         : "sudo apt install libcuda1",
                     "driver %s is loaded, but its library libcuda is not installed", version);
    else if (strcmp(library.text, version) != 0)
        report_fault(report, "sudo reboot", "driver %s is loaded, but libcuda is from driver %s",
                     version, library.text);
    else
        return true;
    return false;
}

/* From NVIDIA's table of minor version compatibility. CUDA refuses an older driver. */
static long first_driver_for(int cuda_major)
{
    return cuda_major >= 13 ? 580 : cuda_major == 12 ? 525 : 450;
}

/* Returns whether the build suits the card and its driver, whose version may be "". */
static bool check_toolkit(const struct machine *machine, struct report *report,
                          const struct card *card, const char *version)
{
    int cuda = machine->cuda_major;
    if (cuda == 0)
        report_fault(report, rebuild_with_packaged_toolkit,
                     "this build has no CUDA code, so %s is unused", card->name.text);
    else if (cuda > LAST_CUDA_BEFORE_TURING && card->id < FIRST_TURING_ID)
        report_fault(report, rebuild_with_packaged_toolkit,
                     "this build is for CUDA %d, which has dropped %s; it needs CUDA %d or earlier",
                     cuda, card->name.text, LAST_CUDA_BEFORE_TURING);
    else if (*version && strtol(version, NULL, 10) < first_driver_for(cuda))
        report_fault(report,
                     is_ubuntu(machine->root) ? driver_cure(machine->root, card)
                                              : rebuild_with_packaged_toolkit,
                     "this build is for CUDA %d, which needs driver %ld or later, not %s", cuda,
                     first_driver_for(cuda), version);
    else
        return true;
    return false;
}

static void check_card(const struct machine *machine, struct report *report)
{
    struct card card = find_card(machine->root);
    struct string version = file_read(machine->root, "/sys/module/nvidia", "version");
    if (card.id == 0) {
        report_note(report, "there is no NVIDIA card or Jetson, so the CPU draws");
    } else if (card.id < FIRST_MAXWELL_ID) {
        report_note(report, "%s is older than Maxwell, so the CPU draws", card.name.text);
    } else if (is_on_gpu(machine)) {
        report_ok(report, "%s, driver %s, and the daemon is on it", card.name.text, version.text);
    } else {
        bool driver_suits = check_driver(machine, report, &card, version.text);
        if (check_toolkit(machine, report, &card, version.text) && driver_suits)
            report_ok(report, "%s, driver %s, and a build for CUDA %d", card.name.text,
                      version.text, machine->cuda_major);
    }
}

void check_gpu(const struct machine *machine, struct report *report)
{
    if (machine->settings.wants_cpu)
        report_note(report, "the configuration chooses the CPU, so no GPU is needed");
    else if (machine->gpu.is_jetson)
        check_jetson(machine, report);
    else
        check_card(machine, report);
}
