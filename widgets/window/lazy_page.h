#pragma once

#include "widgets/base/layouts.h"

namespace cairn {

/// Stands in a tab for a page that is built when it is first wanted, so that the window opens at once.
template <typename Page>
class LazyPage : public QWidget {
public:
    explicit LazyPage(std::function<Page*()> build) : m_build(std::move(build)) { setLayout(column({})); }

    Page& page() {
        if (!m_page) {
            layout()->addWidget(m_page = m_build());
            m_page->show();
        }
        return *m_page;
    }

protected:
    void showEvent(QShowEvent*) override { page(); }

private:
    std::function<Page*()> m_build;
    Page* m_page = nullptr;
};

} // namespace cairn
