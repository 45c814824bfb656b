// SPDX-License-Identifier: GPL-2.0-or-later
/* They do no work. They are there to be found, pinned and counted. */
#include "nic.h"

#include <linux/interrupt.h>
#include <linux/irq.h>

static void ignore(struct irq_data* data) {}

static int set_affinity(struct irq_data* data, const struct cpumask* cpus, bool force) {
    irq_data_update_effective_affinity(data, cpus);
    return IRQ_SET_MASK_OK;
}

static const struct irq_chip chip = {
    .name = "virtual", .irq_mask = ignore, .irq_unmask = ignore, .irq_set_affinity = set_affinity};

static irqreturn_t on_interrupt(int irq, void* nic) {
    return IRQ_HANDLED;
}

int interrupts_request(struct nic* nic) {
    const struct model* model = nic->model;
    const int count = model->queue_interrupt != NULL ? NIC_QUEUES : 1;
    /* With no owner, or they would keep the module from being unloaded. */
    const int first = __irq_alloc_descs(-1, 1, count, NUMA_NO_NODE, NULL, NULL);
    if (first < 0) {
        return first;
    }
    nic->first_irq = first;
    for (int queue = 0; queue < count; queue++) {
        char* name = nic->irq_names[queue];
        if (model->queue_interrupt != NULL) {
            snprintf(name, NIC_NAME_BYTES, "%s%s%d", nic->dev->name, model->queue_interrupt, queue);
        } else {
            strscpy(name, model->device_name != NULL ? model->device_name : nic->dev->name,
                    NIC_NAME_BYTES);
        }
        irq_set_chip_and_handler(first + queue, &chip, handle_simple_irq);
        irq_clear_status_flags(first + queue, IRQ_NOREQUEST);
        const int error = request_irq(first + queue, on_interrupt, 0, name, nic);
        if (error != 0) {
            irq_free_descs(first + queue, count - queue);
            return error;
        }
        nic->irq_count++;
    }
    return 0;
}

void interrupts_raise(struct nic* nic, int queue) {
    if (nic->irq_count > 0) {
        generic_handle_irq_safe(nic->first_irq + queue % nic->irq_count);
    }
}

void interrupts_free(struct nic* nic) {
    for (int queue = 0; queue < nic->irq_count; queue++) {
        free_irq(nic->first_irq + queue, nic);
        irq_free_descs(nic->first_irq + queue, 1);
    }
}
