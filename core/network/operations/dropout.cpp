#include "core/network/operations/catalog.h"
#include "core/network/operations/operation_site.h"

namespace cairn {
namespace {

using enum OperationKind::Family;

void dropout(OperationSite& site) {
    site.set("p", site.given().number("p", 0, 1));
    site.set("train", site.isTraining());
}

void channelDropout(OperationSite& site) {
    dropout(site);
    site.image();
}

} // namespace

std::vector<OperationKind> dropoutOperations() {
    return {{"Dropout", "p=0.5, inplace=False", "Dropout(0.2)", Dropout, "dropout", dropout},
            {"Dropout2d", "p=0.5, inplace=False", "Dropout2d(0.2)", Dropout, "feature_dropout", channelDropout}};
}

} // namespace cairn
